# Branches get across 9 MiB in both directions, from any word of a packet, with an addend too.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
checks main.s <<'EOF'
.globl _start, back
_start:
  r0 = #0
  r8 = #0
  call far
  { r9 = add(r9, r9); r10 = add(r9, r9); call far }
  call far + 4
  p0 = cmp.eq(r8, r8)
  r31 = ##1f
  { r9 = add(r9, r9); if (p0) jump #far }
1:
  r31 = ##1f
  { r9 = add(r9, r9); if (r31 != #0) jump:nt far }
1:
  r31 = ##1f
  { p1 = cmp.gt(r0, #-1); if (p1.new) jump:nt #far }
1:
  r0 = #56
  same r0, r8
  pass
back:
  r8 = add(r8, #1)
  jumpr r31
EOF
compile gap.s <<<'.zero 9 << 20'
compile far.s <<'EOF'
.globl far
far:
  r8 = add(r8, #10)
  jump back
EOF
link_raw main main.o gap.o far.o
run ./main
