# The ABI puts a GOT relocation's addend in the slot, so each offset from a symbol has its own.
compile fetch.S <<'EOF'
.macro begin name
.globl \name
.type \name, %function
\name:
.endm
.macro address name, subject
begin \name
adrp x1, :got:\subject
ldr x0, [x1, :got_lo12:\subject]
ret
.endm
address first, numbers
address second, numbers+4
address third, numbers+8
address text, .rodata.str1.1+4
begin initial_exec
adrp x1, :gottprel:own+4
ldr x0, [x1, :gottprel_lo12:own+4]
mrs x1, tpidr_el0
ldr w0, [x1, x0]
ret
begin descriptor
str x30, [sp, -16]!
adrp x0, :tlsdesc:own+8
ldr x1, [x0, :tlsdesc_lo12:own+8]
add x0, x0, :tlsdesc_lo12:own+8
.tlsdesccall own+8
blr x1
mrs x1, tpidr_el0
ldr w0, [x1, x0]
ldr x30, [sp], 16
ret
begin general_dynamic
str x30, [sp, -16]!
adrp x0, :tlsgd:own+12
add x0, x0, :tlsgd_lo12:own+12
bl __tls_get_addr
nop
ldr w0, [x0]
ldr x30, [sp], 16
ret
.section .rodata.str1.1, "aMS", %progbits, 1
.asciz "one", "two"
EOF
compile data.c -fPIC <<<'int numbers[] = {1, 2, 3}; __thread int own[] = {4, 5, 6, 7};'
compile main.c <<'EOF'
#include <stdio.h>
int *first(void), *second(void), *third(void), initial_exec(void), descriptor(void), general_dynamic(void);
char *text(void);
int main(void) {
  printf("%d %d %d %s", *first(), *second(), *third(), text());
  printf(" %d %d %d", initial_exec(), descriptor(), general_dynamic());
}
EOF
link data.so -shared data.o
link open.so -shared fetch.o data.o
link bound.so -shared fetch.o data.o -Wl,-Bsymbolic,-z,pack-relative-relocs
for inputs in '-static fetch.o data.o' '-pie fetch.o data.o' 'fetch.o data.so' open.so bound.so; do
  # shellcheck disable=SC2086
  link main main.o $inputs
  expect_output '1 2 3 two 5 6 7' ./main
done
