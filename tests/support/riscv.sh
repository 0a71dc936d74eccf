# Words for the RISC-V cases.

# assemble NAME.s [FLAG...] <<SOURCE: as `compile`, with the macros below.
assemble() { with_macros | compile "$@"; }

# llvm_assemble NAME.s [FLAG...] <<SOURCE: for what is newer than the GNU assembler of the tests.
llvm_assemble() {
  with_macros | cat - <(echo '.section .note.GNU-stack, ""') >"$1"
  llvm-mc-22 -triple riscv64-linux-gnu -mattr=+m,+a,+f,+d,+c,+relax -target-abi lp64d \
    -filetype obj "$@" -o "${1%.s}.o"
}

# mnemonics FILE FUNCTION: its instructions on one line, without aliases.
mnemonics() {
  objdump -M no-aliases --no-show-raw-insn --disassemble="$2" "$1" |
    awk '/^ *[0-9a-f]+:/ { print $2 }' | paste -sd ' '
}

# with_macros <<SOURCE: prints the source after three macros. `function NAME` to `finish NAME` make a
# symbol with a size, and `exit` takes its status from a0.
with_macros() {
  cat <<'END'
  .macro function name
  .globl \name
  .type \name, @function
\name:
  .endm
  .macro finish name
  .size \name, . - \name
  .endm
  .macro exit
  li a7, 93
  ecall
  .endm
END
  cat
}

# The driver's arguments that put a picolibc program in the memory of qemu's virt board.
# shellcheck disable=SC2034
PICOLIBC=(--specs=picolibc.specs --oslib=semihost --crt0=semihost
  '-Wl,--defsym=__flash=0x80000000,--defsym=__flash_size=0x100000'
  '-Wl,--defsym=__ram=0x80200000,--defsym=__ram_size=0x100000')

# boot BITS PROGRAM: runs it on that board, and prints its output.
boot() {
  timeout 60 "qemu-system-riscv$1" -M virt -m 8 -bios none -display none -monitor none -serial none \
    -chardev stdio,id=out -semihosting-config enable=on,chardev=out -kernel "$2" </dev/null
}
