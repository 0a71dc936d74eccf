# A missing weak symbol is zero, even where the code is too far from zero to reach it.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
assemble main.s <<'END'
  .weak missing
function _start
  lla a0, missing
  beqz a0, 1f
  call missing
  jal missing
1: exit
END
for option in --relax --no-relax -pie; do
  link_raw main main.o -Ttext=0x200000000 --no-dynamic-linker "$option"
  run ./main
done
