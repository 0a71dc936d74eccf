# An indirect function has one address, its PLT entry's, however the code comes by it.
# shellcheck source=../../support/loongarch64.sh
source "$TOP/tests/support/loongarch64.sh"
assemble main.s <<'EOF'
function _start
  la.pcrel $s0, __rela_iplt_start
  ld.d $a0, $s0, 16
  jirl $ra, $a0, 0
  ld.d $a1, $s0, 0
  st.d $a0, $a1, 0
  call36 chosen
  holds $a0, 42
  la.pcrel $s0, chosen
  holds $s0, chosen
  la.got $s0, chosen
  holds $s0, chosen
  move $a0, $zero
  jirl $ra, $s0, 0
  holds $a0, 42
  pass
.type chosen, @gnu_indirect_function
chosen:
  la.pcrel $a0, implementation
  ret
implementation:
  li.w $a0, 42
  ret
EOF
link_raw main main.o
expect_count 1 R_LARCH_IRELATIVE readelf -r main
run ./main
