# --emit-relocs gives relaxed code the types and offsets of its new form.
shared_library libv.c <<<'__thread int theirs;'
compile code.s <<'EOF'
.globl _start
_start:
.irp name, own, theirs
  addi 3, 30, \name@got@tlsgd
  bl __tls_get_addr(\name@tlsgd)@plt
.endr
  lwz 9, own@got@tprel(30)
  add 9, 9, own@tls
.section .tbss, "awT", @nobits
own: .long 0
EOF
link_raw main -q -Ttext=0x20000000 code.o libv.so --allow-shlib-undefined -z undefs
expect_equal "$(kept_relocs main .text)" "\
20000002 R_PPC_TPREL16_HA own + 0
20000006 R_PPC_TPREL16_LO own + 0
2000000a R_PPC_GOT_TPREL16 theirs + 0
2000000c R_PPC_TLS theirs + 0
20000012 R_PPC_TPREL16_HA own + 0
20000016 R_PPC_TPREL16_LO own + 0"
