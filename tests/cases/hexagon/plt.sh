# Plain and extended calls go through the PLT, whose header gives a lazy loader the slot's number.
# The program stands in for that loader.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
compile library.s <<'EOF'
.globl first, second, variable
.type first, @function
.type second, @function
first: second: jumpr r31
.data
.type variable, @object
variable: .word 1
.size variable, 4
EOF
link_raw library.so -shared library.o
checks main.s <<'EOF'
.globl _start
_start:
  r16 = add(pc, ##slots@PCREL)
  r0 = ##resolver
  memw(r16 + #4) = r0
  memw(r16 + #8) = #99
  call first
  r0 = #0
  same r0, r14
  r0 = #99
  same r0, r15
  { r9 = add(r9, r9); call ##second }
  r0 = #1
  same r0, r14

  r0 = ##bound
  memw(r16 + #20) = r0
  call second@PLT
  r0 = #7
  same r0, r14

  r0 = add(pc, ##variable@PCREL)
  r1 = ##variable
  same r0, r1
  pass
bound:
  r14 = #7
resolver:
  jumpr r31
EOF
link_raw main main.o library.so --no-dynamic-linker --defsym 'slots=ADDR(.got.plt)'
run ./main
expect "$(printf %08x "$(symbol_address main variable)") .*R_HEX_COPY.*variable" readelf -r main
expect "$(printf %08x $(($(section_address main .got.plt) + 20))) .*JMP_SLOT.*second" readelf -r main
expect "PLTGOT.*$(printf 0x%x "$(section_address main .got.plt)")" readelf -d main
