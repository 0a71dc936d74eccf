# Every way of writing each kind of value gives the same one, and it leads to the variable.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
checks main.s <<'EOF'
// Leaves the value in r0.
.macro every_form value
  r0 = ##\value
  r1.l = #LO(\value)
  r1.h = #HI(\value)
  same r0, r1
  r1 = memw(##1f)
  same r0, r1
  .pushsection .data
1: .word \value
  .popsection
.endm
// The same as the offset of a load.
.macro as_offset value
  r1 = sub(##canary, r0)
  r1 = memw(r1 + ##\value)
  r2 = ##0x600df00d
  same r1, r2
.endm
.macro holds address, number
  r3 = memw(\address)
  r4 = ##\number
  same r3, r4
.endm

.globl _start
_start:
  r16 = add(pc, ##_GLOBAL_OFFSET_TABLE_@PCREL)
  every_form variable
  as_offset variable
  holds r0 + #0, 77
  r17 = r0
  r0 = add(pc, ##variable@PCREL)
  same r0, r17
  r0 = memw(##distance)
  r0 = add(r0, ##distance)
  same r0, r17

  every_form variable@GOTREL
  as_offset variable@GOTREL
  r0 = add(r0, r16)
  same r0, r17

  every_form variable@GOT
  as_offset variable@GOT
  holds r16 + r0 << #0, variable

  // The block has 12 bytes aligned to 16, and ends at the thread pointer.
  every_form local@TPREL
  as_offset local@TPREL
  r1 = #-8
  same r0, r1
  r1 = #local@TPREL
  same r0, r1
  r1 = add(r17, #local@TPREL)
  r1 = sub(r1, r17)
  same r0, r1

  every_form local@DTPREL
  as_offset local@DTPREL
  r1 = #8
  same r0, r1
  r1 = #local@DTPREL
  same r0, r1

  every_form local@IE
  holds r0 + #0, -8
  every_form local@IEGOT
  as_offset local@IEGOT
  holds r16 + r0 << #0, -8

  every_form local@GDGOT
  as_offset local@GDGOT
  r0 = add(r0, r16)
  holds r0 + #0, 1
  holds r0 + #4, 8

  every_form local@LDGOT
  as_offset local@LDGOT
  r0 = add(r0, r16)
  holds r0 + #0, 1
  holds r0 + #4, 0
  pass

.data
.globl variable
canary: .word 0x600df00d
variable: .word 77
.section .rodata
distance: .word variable - .
.section .tdata, "awT"
.balign 16
.word 0, 0
local: .word 1
EOF
link_raw main main.o
run ./main

# The 16-bit offsets of slots agree with the extended ones.
checks short.s <<'EOF'
.globl _start
_start:
  r8 = #local@TPREL
  r9 = #local@TPREL
  r10 = #local@TPREL
  .word _start // Becomes r11 = #_start@GOT.
  r0 = ##local@IEGOT
  same r0, r8
  r0 = ##local@GDGOT
  same r0, r9
  r0 = ##local@LDGOT
  same r0, r10
  r0 = ##_start@GOT
  same r0, r11
  pass
.section .tdata, "awT"
local: .word 1
EOF
retype short.o 0 60
retype short.o 1 53
retype short.o 2 90
retype short.o 3 43
printf '\x0b\xc0\x00\x78' | overwrite short.o .text 12
link_raw short short.o
run ./short
