# A member overrides a later file's weak default, even if that file is linked before it is wanted.
compile main.s <<'END'
.globl _start
_start: call library; call application; mov $60, %eax; syscall
END
compile application.s <<<'.globl application; application: jmp hook'
compile library.s <<'END'
.globl library; library: ret
.weak hook; hook: mov $1, %edi; ret
END
archive library.a library.o

for binding in weak globl; do
  compile hook.s <<<".$binding hook; hook: xor %edi, %edi; ret"
  archive application.a hook.o application.o
  for later in library.a library.o; do
    link_raw main main.o application.a "$later"
    run ./main
  done
done

# So it does if the reference is behind the archive, which is then named again.
archive hook.a hook.o
archive caller.a application.o
link_raw main main.o hook.a caller.a hook.a library.a
run ./main

# The default stands if it comes first.
link_raw main main.o library.a application.a
expect ' W hook$' nm main
