# picolibc programs for RV32 and RV64 have GNU ld's image. tests/slow/riscv-images tries more.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
cp "$TOP/tests/support/picolibc-program.c" main.c
while read -r arch abi model optimisation; do
  flags=(-march="$arch" -mabi="$abi")
  recompile main.c --specs=picolibc.specs -mcmodel="$model" "$optimisation" "${flags[@]}"
  for collection in --gc-sections --no-gc-sections; do
    expect_gnu_image link cc main.o "${PICOLIBC[@]}" "${flags[@]}" -Wl,$collection
  done
  expect_equal "$(boot "${arch:2:2}" ours)" 'eiklnr 42 1.4142 1.878 1'
done <<<"${SKALD_TEST_BUILDS:-rv32imac ilp32 medlow -Os
rv64imafdc lp64d medany -O2}"
