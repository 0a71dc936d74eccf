# Each shape of TLS code finds its variable, and only those that the ABI defines are rewritten.
cat >shapes.S <<'EOF'
.macro shape name
  .globl \name
  \name: push %ebx; call 1f
  1: pop %ebx; add $_GLOBAL_OFFSET_TABLE_ + (. - 1b), %ebx; mov %ebx, %ecx
.endm
.macro done
  pop %ebx; ret
.endm
shape gd_index;  lea x@tlsgd(,%ebx,1), %eax; call ___tls_get_addr@PLT; done
shape gd_nop;    lea x@tlsgd(%ebx), %eax; call ___tls_get_addr@PLT; nop; done
shape gd_got;    xor %ebx, %ebx; lea x@tlsgd(%ecx), %eax; call *___tls_get_addr@GOT(%ecx); done
shape ld_plt;    lea own@tlsldm(%ebx), %eax; call ___tls_get_addr@PLT
                 lea own@dtpoff(%eax), %eax; done
shape ld_got;    lea own@tlsldm(%ecx), %eax; call *___tls_get_addr@GOT(%ecx)
                 lea own@dtpoff(%eax), %eax; done
shape ie_mov;    mov x@gotntpoff(%ebx), %edx; mov %gs:0, %eax; add %edx, %eax; done
shape ie_add;    mov %gs:0, %edx; add x@gotntpoff(%ecx), %edx; mov %edx, %eax; done
shape ie_sub;    mov %gs:0, %eax; sub x@gottpoff(%ebx), %eax; done
shape desc;      lea x@tlsdesc(%ebx), %edx; mov %edx, %eax; call *x@tlscall(%eax)
                 add %gs:0, %eax; done
shape desc_own;  lea own@tlsdesc(%ebx), %eax; call *own@tlscall(%eax); add %gs:0, %eax; done
shape desc_base; lea _TLS_MODULE_BASE_@tlsdesc(%ebx), %eax; call *_TLS_MODULE_BASE_@tlscall(%eax)
                 add %gs:0, %eax; lea own@dtpoff(%eax), %eax; done
#ifdef ODD
shape gd_odd;    lea x@tlsgd(%ebx), %edx; mov %edx, %eax; call ___tls_get_addr@PLT; done
shape ie_odd;    pushl x@gotntpoff(%ebx); pop %eax; add %gs:0, %eax; done
#endif
#ifdef FIXED
shape ie_eax;    mov x@indntpoff, %eax; add %gs:0, %eax; done
shape ie_ecx;    mov %gs:0, %ecx; add x@indntpoff, %ecx; mov %ecx, %eax; done
shape le_add;    mov %gs:0, %eax; lea own@ntpoff(%eax), %eax; done
shape le_sub;    mov %gs:0, %eax; sub $own@tpoff + 4, %eax; add $4, %eax; done
#endif
.section .tdata, "awT"; .long 1; own: .long 22
EOF
cat >main.c <<'EOF'
#include <assert.h>
#define CHECK(name, value) { int *name(void); assert(*name() == value); }
int main(void) {
  CHECK(gd_index, 11) CHECK(gd_nop, 11) CHECK(gd_got, 11) CHECK(ld_plt, 22) CHECK(ld_got, 22)
  CHECK(ie_mov, 11) CHECK(ie_add, 11) CHECK(ie_sub, 11)
  CHECK(desc, 11) CHECK(desc_own, 22) CHECK(desc_base, 22)
#ifdef ODD
  CHECK(gd_odd, 11) CHECK(ie_odd, 11)
#endif
#ifdef FIXED
  CHECK(ie_eax, 11) CHECK(ie_ecx, 11) CHECK(le_add, 22) CHECK(le_sub, 22)
#endif
}
EOF
shared_library x.c <<<'__thread int before = 1, x = 11;'
build() {
  recompile shapes.S "$@"
  recompile main.c "$@"
}
check() {
  link main main.o "$@"
  run ./main
}

build
for kind in $(output_kinds); do
  check "$kind" shapes.o x.o
  expect_no 'R_386_TLS|___tls_get_addr' readelf -r main
done
check shapes.o x.so
expect_count 1 'R_386_TLS|___tls_get_addr' readelf -r main

build -DODD
check shapes.o x.o
link shapes.so -shared shapes.o x.o
check shapes.so

build -DFIXED
check -no-pie shapes.o x.o
check -no-pie shapes.o x.so
