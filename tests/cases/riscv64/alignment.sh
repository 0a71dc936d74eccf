# Padding is cut to what the code before it now needs, and runs as no-ops, even with --no-relax.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
assemble main.s <<'END'
function _start
  li a0, 1
  .irp alignment, 4, 8, 64, 16, 4096
  call nothing
  c.nop
  .balign \alignment
at_\alignment:
  .endr
  li a0, 0
  exit
nothing: ret
END
for option in --relax --no-relax; do
  link_raw main main.o "$option"
  run ./main
  for alignment in 4 8 64 16 4096; do
    expect_true "$(symbol_address main "at_$alignment") % $alignment == 0"
  done
  expect_equal $(($(symbol_address main at_16) - $(symbol_address main at_64))) 16
done

# The section is made as aligned as its padding asks.
assemble loose.s <<'END'
  .section .text.loose, "ax"
  .reloc ., R_RISCV_ALIGN, 30
  .fill 15, 2, 1
loose: ret
END
link_raw main main.o loose.o
expect_true "$(symbol_address main loose) % 32 == 0"
