# Each kind of branch, plain and extended, gets to another section, forwards and backwards.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
compile count.s <<'EOF'
.globl count
count:
  r8 = add(r8, #1)
  jumpr r31
EOF
branches=(
  'jump #count' 'jump ##count' 'call count' 'call count@PLT' 'if (p0) jump #count'
  'if (p0) jump ##count' 'if (r0 != #0) jump:nt count'
  'p1 = cmp.eq(r0, #1); if (p1.new) jump:nt #count' 'p1 = cmp.eq(r0, #1); if (p1.new) jump:nt ##count'
)
checks main.s <<EOF
.globl _start
_start:
  r0 = #1
  r8 = #0
  p0 = cmp.eq(r8, r8)
$(printf 'r31 = ##1f\n{ r9 = add(r9, r9); %s }\nr8 = #-99\n1:\n' "${branches[@]}" | sed '/call/{n;d}')
  r0 = #${#branches[@]}
  same r0, r8
  r1 = ##count
  loop1(##count, #1)
  r0 = sa1
  same r0, r1
  jump near

.section .text.near, "ax"
near:
  loop0(#count, #1)
  r0 = sa0
  same r0, r1
  pass
EOF
link_raw forward main.o count.o
run ./forward
printf 'SECTIONS { . = 0x20000; .text : { count.o(.text) *(.text.near) *(.text) } }' >back.ld
link_raw backward main.o count.o -T back.ld
run ./backward
