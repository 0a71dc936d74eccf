# An undefined weak symbol is zero, wherever the code is linked or loaded.
# shellcheck source=../../support/loongarch64.sh
source "$TOP/tests/support/loongarch64.sh"
assemble main.s <<'EOF'
.weak missing
function _start
  la.pcrel $a0, missing
  same $a0, $zero
  la.pcrel $a0, $t0, missing
  same $a0, $zero
  la.got $a0, missing
  same $a0, $zero
  pcaddi $a0, %pcrel_20(missing)
  same $a0, $zero
  la.pcrel $a0, missing + 0x900
  holds $a0, 0x900
  la.pcrel $a0, $t0, missing + 0x900
  holds $a0, 0x900
  pass
function calls
  bl missing
  beqz $a0, missing
  call36 missing
EOF
for flags in -Ttext=0x20000 -Ttext=0x7000000000 '-static -pie --no-dynamic-linker'; do
  # shellcheck disable=SC2086
  link_raw main main.o $flags
  run ./main
  expect_equal "$(mnemonics main calls)" 'bl beqz lu12i.w jirl'
done
