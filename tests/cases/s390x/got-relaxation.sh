# A load from the GOT becomes larl, but only for a symbol whose address is sure to be even.
compile loads.s <<'EOF'
.irp name, even, odd, loose, function
.globl get_\name
get_\name: lgrl %r2,\name@GOTENT
  br %r14
.endr
.globl get_from_base
get_from_base: larl %r1,_GLOBAL_OFFSET_TABLE_
  lg %r2,even@GOT(%r1)
  br %r14
EOF
variables() {
  compile variables.s <<EOF
.globl even, odd, loose, function, addresses
.type function,@function
function: br %r14
.data
.balign 8
addresses: .quad even, odd, loose, function
even: .byte 1
  .fill $1
odd: .byte 2
.section .rodata.before,"a"
.byte 0
.section .rodata.loose,"a"
loose: .byte 3
EOF
}
variables 0
compile main.c -fPIE <<'EOF'
void *get_even(void), *get_odd(void), *get_loose(void), *get_function(void), *get_from_base(void);
extern void *addresses[];
int main(void) {
  return get_even() != addresses[0] || get_odd() != addresses[1] || get_loose() != addresses[2] ||
         get_function() != addresses[3] || get_from_base() != addresses[0];
}
EOF
code_of() { objdump -d --disassemble="get_$1" main; }
for kind in $(output_kinds); do
  link main "$kind" main.o loads.o variables.o
  run ./main
  for name in even function from_base; do expect_no '\slg(rl)?\s' code_of $name; done
  for name in odd loose; do expect '\slgrl\s' code_of $name; done
done
link main main.o loads.o variables.o -Wl,--no-relax
run ./main
expect '\slgrl\s' code_of even

link main main.o loads.o variables.o -Wl,--emit-relocs
expect_count 2 'R_390_PC32DBL even \+ 2' kept_relocs main .text

# A relink notices a variable that becomes even, or odd.
count=0
for gap in 0 1 0; do
  variables $gap
  link main main.o loads.o variables.o -Wl,--incremental
  run ./main
  link "fresh$((++count))" main.o loads.o variables.o -Wl,--incremental
  cmp main "fresh$count"
done
