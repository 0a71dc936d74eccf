# --emit-relocs gives relaxed code the types and offsets of its new form.
shared_library libv.c <<<'__thread int theirs;'
compile code.s <<'EOF'
.globl _start
_start:
  mov _start@GOTPCREL(%rip), %rax
  jmp *_start@GOTPCREL(%rip)
.irp name, own, theirs
  data16 lea \name@tlsgd(%rip), %rdi
  .value 0x6666
  rex64 call __tls_get_addr@PLT
.endr
  mov own@gottpoff(%rip), %rax
.section .tbss, "awT", @nobits
own: .long 0
EOF
link_raw main -q -Ttext=0x500000 code.o libv.so --allow-shlib-undefined -z undefs
expect_equal "$(kept_relocs main .text)" "\
500003 R_X86_64_PC32 _start - 4
500008 R_X86_64_PC32 _start - 4
500019 R_X86_64_TPOFF32 own + 0
500029 R_X86_64_GOTTPOFF theirs - 4
500030 R_X86_64_TPOFF32 own + 0"
