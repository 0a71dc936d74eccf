# Each shape of TLS code finds its variable, and only those that the ABI defines are rewritten.
compile shapes.s <<'EOF'
.macro shape name
  .section .text.\name, "ax"
  .globl \name
  \name: push %rbx; lea _GLOBAL_OFFSET_TABLE_(%rip), %rbx
.endm
.macro done
  pop %rbx; ret
.endm
.macro large_call
  movabs $__tls_get_addr@PLTOFF, %rax; add %rbx, %rax; call *%rax
.endm
shape gd_plt;    .byte 0x66; lea x@tlsgd(%rip), %rdi; .byte 0x66, 0x66, 0x48
                 call __tls_get_addr@PLT; done
shape gd_got;    .byte 0x66; lea x@tlsgd(%rip), %rdi; .byte 0x66, 0x48
                 call *__tls_get_addr@GOTPCREL(%rip); done
shape gd_large;  lea x@tlsgd(%rip), %rdi; large_call; done
shape ld_plt;    lea own@tlsld(%rip), %rdi; call __tls_get_addr@PLT; add $own@dtpoff, %rax; done
shape ld_got;    lea own@tlsld(%rip), %rdi; call *__tls_get_addr@GOTPCREL(%rip)
                 add $own@dtpoff, %rax; done
shape ld_large;  lea own@tlsld(%rip), %rdi; large_call
                 movabs $own@dtpoff, %rcx; add %rcx, %rax; done
shape ie_mov;    mov x@gottpoff(%rip), %r9; mov %fs:0, %rax; add %r9, %rax; done
shape ie_add;    mov %r12, %rbx; mov %fs:0, %r12; add x@gottpoff(%rip), %r12
                 mov %r12, %rax; mov %rbx, %r12; done
shape desc;      lea x@tlsdesc(%rip), %r10; nop; mov %r10, %rax; call *x@tlscall(%rax)
                 add %fs:0, %rax; done
shape desc_base; lea _TLS_MODULE_BASE_@tlsdesc(%rip), %rax; call *_TLS_MODULE_BASE_@tlscall(%rax)
                 add %fs:0, %rax; add $own@dtpoff, %rax; done
.ifdef ODD
shape gd_odd;    lea x@tlsgd(%rip), %rax; mov %rax, %rdi; call __tls_get_addr@PLT; done
shape ld_odd;    lea own@tlsld(%rip), %rdi; nop; call __tls_get_addr@PLT
                 add $own@dtpoff, %rax; done
shape ie_odd;    push x@gottpoff(%rip); pop %rax; add %fs:0, %rax; done
.endif
.section .tdata, "awT"; .long 1; own: .long 22
EOF
compile x.c -fPIC <<<'__thread int before = 1, x = 11;'
compile main.c <<'EOF'
#include <assert.h>
#define CHECK(name, value) { int *name(void); assert(*name() == value); }
int main(void) {
  CHECK(gd_plt, 11) CHECK(gd_got, 11) CHECK(gd_large, 11)
  CHECK(ld_plt, 22) CHECK(ld_got, 22) CHECK(ld_large, 22)
  CHECK(ie_mov, 11) CHECK(ie_add, 11) CHECK(desc, 11) CHECK(desc_base, 22)
#ifdef ODD
  CHECK(gd_odd, 11) CHECK(ld_odd, 22) CHECK(ie_odd, 11)
#endif
}
EOF
link x.so -shared x.o
check() {
  link main main.o "$@"
  run ./main
}

for kind in $(output_kinds); do
  check "$kind" shapes.o x.o
  expect_no 'TPOFF|DTPMOD|TLSDESC|__tls_get_addr' readelf -r main
done
check shapes.o x.so
expect_count 1 'TPOFF|DTPMOD|TLSDESC|__tls_get_addr' readelf -r main

compile wrong.s <<<'lea x@tlsdesc(%rip), %rax; .reloc ., R_X86_64_TLSDESC_CALL, x; call *%rax'
refused link refused main.o shapes.o wrong.o x.o
expect_message 'wrong\.o' R_X86_64_TLSDESC_CALL

recompile shapes.s -Wa,--defsym,ODD=1
recompile main.c -DODD
check shapes.o x.o
check shapes.o x.so
link shapes.so -shared shapes.o x.o
check shapes.so

# As in lld, an addend of initial exec moves on in the variable.
compile field.s <<'EOF'
.globl main
main: mov pair+4@gottpoff(%rip), %rax
mov %fs:(%rax), %eax
ret
.section .tdata, "awT"
pair: .long 1, 0
EOF
link field field.o
run ./field
