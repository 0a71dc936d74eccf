# Words for the freestanding LoongArch cases.

# assemble NAME.s [FLAG...] <<SOURCE: as `compile`, with these macros:
#
#   function NAME          starts a global function
#   same REGISTER, OTHER   exits with its own ordinal if the two differ
#   holds REGISTER, VALUE  the same, for a number or an address, which no instruction computes
#   pass                   exits with 0
assemble() {
  cat /dev/fd/3 - 3<<'EOF' | compile "$@"
.set ordinal, 0
.macro function name
  .globl \name
  .type \name, @function
\name:
.endm
.macro exit status
  li.w $a0, \status
  li.w $a7, 93
  syscall 0
.endm
.macro same a, b
  .set ordinal, ordinal + 1
  beq \a, \b, 9f
  exit ordinal
9:
.endm
.macro holds register, value
  bl 8f
  .dword \value
8:
  ld.d $t8, $ra, 0
  same \register, $t8
.endm
.macro pass
  exit 0
.endm
EOF
}

# mnemonics FILE FUNCTION: its instructions, up to the next symbol, on one line.
mnemonics() {
  objdump --no-show-raw-insn --disassemble-symbols="$2" "$1" |
    awk '/^ *[0-9a-f]+:/ { print $2 }' | paste -sd ' '
}
