# The loader's tables for imports: lazy slots, copies, and slots that hold an addend too.
# shellcheck source=../../support/loongarch64.sh
source "$TOP/tests/support/loongarch64.sh"
assemble library.s <<'EOF'
function first
function second
  ret
.data
.globl untyped
.size untyped, 8
untyped: .dword 0
EOF
link_raw library.so -shared library.o

# This plays the loader: it finds the second slot from what the PLT's header hands to its resolver.
assemble main.s <<'EOF'
function _start
  la.pcrel $s0, slots
  la.pcrel $a0, resolver
  st.d $a0, $s0, 0
  li.w $a0, 77
  st.d $a0, $s0, 8
  b 1f
  call36 first
1:call36 second
  exit 100
resolver:
  holds $t0, 77
  holds $t1, 8
  pass
EOF
link_raw main main.o library.so --no-dynamic-linker --defsym='slots=ADDR(.got.plt)' -z lazy
expect_equal "$(readelf -r main | awk '/JUMP_SLOT/ { print $5 }' | paste -sd ' ')" 'first second'
run ./main

assemble load.s <<'EOF'
function _start
  pcalau12i $a0, %pc_hi20(untyped)
  ld.d $a0, $a0, %pc_lo12(untyped)
  la.got $a0, first + 4
EOF
link_raw load load.o library.so
expect 'R_LARCH_COPY .* untyped' readelf -r load
expect 'R_LARCH_64 .* first \+ 4' readelf -r load
refused link_raw bad -shared load.o library.so
expect_message 'R_LARCH_PCALA_HI20.*untyped.*-fPIC'
