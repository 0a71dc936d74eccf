# A picolibc program boots, for each base, with and without compressed code, and in each float ABI.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
cp "$TOP/tests/support/picolibc-program.c" main.c
while read -r arch abi model header_flags; do
  flags=(-march="$arch" -mabi="$abi")
  recompile main.c --specs=picolibc.specs -O2 -g -mcmodel="$model" "${flags[@]}"
  link main main.o "${PICOLIBC[@]}" "${flags[@]}"
  expect "Flags: +$header_flags\$" readelf -h main
  expect_equal "$(boot 32 main)" 'eiklnr 42 1.4142 1.878 1'
done <<'END'
rv32e ilp32e medlow 0x8, RVE, soft-float ABI
rv32i ilp32 medany 0x0
rv32imafc ilp32f medany 0x3, RVC, single-float ABI
rv32imafdc ilp32d medlow 0x5, RVC, double-float ABI
END

# Through -r, and with Zcb and Zcmp, which only LLVM writes.
clang-22 --target=riscv32-unknown-elf -march=rv32ima_zca_zcb_zcmp -Os -c main.c \
  -isystem /usr/lib/picolibc/riscv64-unknown-elf/include -ftls-model=local-exec
link_raw partial.o -r main.o
link main partial.o "${PICOLIBC[@]}"
expect 'cm\.push' llvm-objdump-22 -d main
expect 'arch: "rv32i.*_zcmp' readelf -A main
