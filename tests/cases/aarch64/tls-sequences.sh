# Each TLS sequence of each code model finds the variable, whether it is relaxed or not.
compile access.s <<'END'
  .macro function name
  .globl \name
  .type \name, %function
\name:
  stp x29, x30, [sp, -16]!
  adrp x2, _GLOBAL_OFFSET_TABLE_
  add x2, x2, :lo12:_GLOBAL_OFFSET_TABLE_
  .endm
  .macro return from_thread_pointer
  .if \from_thread_pointer
  mrs x1, tpidr_el0
  add x0, x0, x1
  .endif
  ldp x29, x30, [sp], 16
  ret
  .endm

function descriptor
  adrp x0, :tlsdesc:v; ldr x1, [x0, :tlsdesc_lo12:v]; add x0, x0, :tlsdesc_lo12:v
  .tlsdesccall v; blr x1
  return 1
function descriptor_tiny
  ldr x1, :tlsdesc:v; adr x0, :tlsdesc:v
  .tlsdesccall v; blr x1
  return 1
function descriptor_large
  movz x0, :tlsdesc_off_g1:v; movk x0, :tlsdesc_off_g0_nc:v
  .tlsdescldr v; ldr x1, [x2, x0]
  .tlsdescadd v; add x0, x2, x0
  .tlsdesccall v; blr x1
  return 1
function general
  adrp x0, :tlsgd:v; add x0, x0, :tlsgd_lo12:v; bl __tls_get_addr; nop
  return 0
function general_without_nop
  adrp x0, :tlsgd:v; add x0, x0, :tlsgd_lo12:v; bl __tls_get_addr
  return 0
function general_tiny
  adr x0, :tlsgd:v; bl __tls_get_addr; nop
  return 0
function general_large
  movz x0, :tlsgd_g1:v; movk x0, :tlsgd_g0_nc:v; add x0, x2, x0; bl __tls_get_addr; nop
  return 0
function initial
  adrp x3, :gottprel:v; ldr x3, [x3, :gottprel_lo12:v]; mov x0, x3
  return 1
function initial_tiny
  ldr x0, :gottprel:v
  return 1
function initial_large
  movz x0, :gottprel_g1:v; movk x0, :gottprel_g0_nc:v; ldr x0, [x2, x0]
  return 1
  .section .text.apart, "ax"
function initial_two_registers
  adrp x3, :gottprel:v; ldr x0, [x3, :gottprel_lo12:v]
  return 1
END
compile variable.c -fPIC <<<'__thread char before[70000] = {1}; __thread int v;'
compile main.c <<'END'
#define FUNCTIONS descriptor, descriptor_tiny, descriptor_large, general, general_without_nop, \
  general_tiny, general_large, initial, initial_tiny, initial_large, initial_two_registers
typedef int *function(void);
function FUNCTIONS;
extern __thread int v;
int main(void) {
  function *all[] = {FUNCTIONS};
  for (unsigned i = 0; i < sizeof all / sizeof *all; i++)
    if (all[i]() != &v)
      return 1 + i;
}
END
link variable.so -shared variable.o
link both.so -shared access.o variable.o
for inputs in 'access.o variable.o -static' 'access.o variable.o' 'access.o variable.so' both.so; do
  read -ra words <<<"$inputs"
  link main main.o "${words[@]}"
  run ./main
  expect_no TLSDESC readelf -r main
done
expect TLSDESC readelf -r both.so
link main main.o access.o variable.o
expect_no '\bbl\b' objdump --disassemble=general main
expect movk objdump --disassemble=general main
