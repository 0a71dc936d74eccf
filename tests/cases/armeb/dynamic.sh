# With no loader to run it, a big-endian library or program must read as the little-endian one does:
# the same instructions, PLT, GOT, relocations, unwind index and attributes.
cat >library.c <<'END'
__thread int counter = 1;
int value = 2, *pointer = &value;
int outside(int);
static int chosen(void) { return 3; }
static void *choose(void) { return chosen; }
int indirect(void) __attribute__((ifunc("choose")));
__attribute__((target("arm"))) int in_arm(void) { return outside(counter + *pointer); }
int in_thumb(void) { return indirect() + in_arm(); }
void __aeabi_unwind_cpp_pr0(void) {}
END
cat >main.c <<'END'
extern __thread int counter;
__thread int own;
int in_thumb(void);
int outside(int x) { return x + counter + own; }
int _start(void) { return in_thumb(); }
END

# describe FILE: all that should not depend on the byte order.
describe() {
  objdump -d --no-show-raw-insn "$1" | tail -n +4
  readelf -rduA "$1"
  local name
  for name in .got .got.plt; do
    od -An -v -tx4 --endian="$2" -j "$(section_offset "$1" $name)" -N "$(section_size "$1" $name)" "$1"
  done
}

# build NAME ENDIANNESS OPTION...
build() {
  local flags=(-m"$2"-endian -O2 -fPIC -funwind-tables -mtls-dialect=gnu2)
  recompile library.c "${flags[@]}"
  recompile main.c "${flags[@]}"
  link_raw library.so -shared library.o "${@:3}"
  link_raw main main.o library.so "${@:3}"
  { describe library.so "$2" && describe main "$2"; } >"$1.txt"
}
build little little
build be32 big -m armelfb_linux_eabi
diff little.txt be32.txt
expect 'Flags:.*hard-float ABI$' readelf -h main
build be8 big -m armelf_linux_eabi -EB --be8
diff little.txt be8.txt
expect 'Flags:.*BE8' readelf -h main

# The checker notices a PLT that was not reversed.
printf '\xe5\x2d\xe0\x04' | overwrite main .plt 0
expect code-order bash -c "! '$CHECKER' main"
