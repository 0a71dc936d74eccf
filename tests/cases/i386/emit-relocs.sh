# --emit-relocs gives relaxed code the types and offsets of its new form.
shared_library libv.c <<<'__thread int theirs;'
compile code.s <<'EOF'
.globl _start
_start:
  mov _start@GOT(%ebx), %eax
  jmp *_start@GOT(%ebx)
.irp name, own, theirs
  lea \name@tlsgd(,%ebx,1), %eax
  call ___tls_get_addr@PLT
.endr
.section .tbss, "awT", @nobits
own: .long 0
EOF
link_raw main -q -pie -Ttext=0x500000 code.o libv.so --allow-shlib-undefined -z undefs
expect_equal "$(kept_relocs main .text)" "\
500002 R_386_GOTOFF _start
500007 R_386_PC32 _start
500013 R_386_TLS_LE own
500020 R_386_TLS_GOTIE theirs"
