# Each bit of each branch's field, and the edges of its range, against the disassembler.
# branch TYPE DIRECTIVE OPCODE BITS
branch() {
  local bit distance distances=($((-(1 << $4 - 1))) $(((1 << $4 - 1) - 2))) expected=()
  for ((bit = 1; bit < $4 - 1; bit++)); do distances+=($((1 << bit))); done
  for distance in "${distances[@]}"; do
    expected+=("$(printf %x $((0x10000000 + 4 * ${#expected[@]} + distance)))")
    echo ".reloc ., R_RISCV_$1, base + 0x${expected[-1]}; .insn $2, $3; .fill 2 - $2 / 2, 2, 1"
  done >branch.s
  recompile branch.s
  link_raw branch branch.o -e 0 -Ttext=0x10000000 --defsym base=0
  expect_equal "$(objdump -d branch | grep -oP '[\t,]\K[0-9a-f]+(?= <)' | paste -sd ' ')" "${expected[*]}"
  refused link_raw bad branch.o -e 0 -Ttext=0x10000000 --defsym base=2
  expect_message "\.text\+0x4\).*R_RISCV_$1 out of range"
  refused link_raw bad branch.o -e 0 -Ttext=0x10000000 --defsym base=-2
  expect_message "\.text\+0x0\).*R_RISCV_$1 out of range"
}
branch BRANCH 4 0xfeb50fe3 13
branch JAL 4 0xfffff0ef 21
branch RVC_BRANCH 2 0xdd7d 9
branch RVC_JUMP 2 0xbffd 12
