# -r leaves relaxation to the final link, and tells it where a joined section was aligned.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
assemble first.s <<'END'
function _start; call aligned; call aligned; lla a1, value; ld a0, (a1); c.nop; exit; finish _start
  .data
value: .quad 0
END
assemble fixed.s -mno-relax <<<'.balign 32; function aligned; ret; finish aligned'
assemble last.s <<<'function last; tail aligned; .balign 8; finish last'
link_raw whole first.o fixed.o last.o
link_raw joined.o -r first.o fixed.o last.o
expect_count 3 R_RISCV_CALL readelf -r joined.o
link_raw ours joined.o
binutil ld.bfd -o gnu joined.o
ld.lld-22 -o llvm joined.o
for program in ours gnu llvm; do
  run ./$program
  expect_true "$(symbol_address $program aligned) % 32 == 0"
  expect_equal "$(mnemonics $program _start)" "$(mnemonics whole _start)"
done
# Code that cannot shrink gets no padding relocation, which a kernel's module loader would refuse.
recompile first.s -mno-relax
link_raw joined.o -r first.o fixed.o
expect_no R_RISCV_ALIGN readelf -r joined.o
