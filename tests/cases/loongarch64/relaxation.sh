# Marked calls and addresses become one instruction wherever that reaches, and padding follows.
# shellcheck source=../../support/loongarch64.sh
source "$TOP/tests/support/loongarch64.sh"
assemble main.s <<'EOF'
function _start
  call36 address
  holds $a0, word
  call36 from_got
  holds $a0, word
  call36 odd
  holds $a0, word + 1
  call36 distant
  holds $a0, beyond
  holds $a1, beyond
  call36 unmarked
  holds $a0, word
  call36 tail
  holds $a0, word
  pass
function address
  la.pcrel $a0, word
  ret
function from_got
  la.got $a0, word
  ret
function odd
  la.pcrel $a0, word + 1
  ret
function distant
  la.pcrel $a0, beyond
  la.got $a1, beyond
  ret
function unmarked
  pcalau12i $a0, %got_pc_hi20(word)
  ld.d $a0, $a0, %got_pc_lo12(word)
  ret
function tail
  tail36 $t0, address
function last
.p2align 6
function aligned
  ret
.p2align 4,,8
function too_dear
  ret
.p2align 4,,8
function affordable
  ret
.data
.p2align 3
word: .dword 0
.bss
.skip 0x200000
beyond: .skip 8
EOF
link_raw main main.o
run ./main
expect_equal "$(mnemonics main address)" 'pcaddi ret'
expect_equal "$(mnemonics main from_got)" 'pcaddi ret'
expect_equal "$(mnemonics main odd)" 'pcalau12i addi.d ret'
expect_equal "$(mnemonics main distant)" 'pcalau12i addi.d pcalau12i addi.d ret'
expect_equal "$(mnemonics main unmarked)" 'pcalau12i addi.d ret'
expect_equal "$(mnemonics main tail)" b
expect_no pcaddu18i objdump -d main

link_raw long main.o --no-relax
run ./long
expect_equal "$(mnemonics long from_got)" 'pcalau12i ld.d ret'
expect_equal "$(mnemonics long tail)" 'pcaddu18i jirl'

# A partial link leaves all of that to the final one, even for code that follows other code.
assemble first.s <<<'function first; call36 first'
link_raw joined.o -r -X first.o main.o
link_raw joined joined.o
run ./joined
expect_equal "$(mnemonics joined address)" 'pcaddi ret'

echo 'SECTIONS { . = 0x20000; .text : { *(.text) } . = 0x40000; .data : { *(.data) } }' >script.ld
link_raw scripted -T script.ld main.o
run ./scripted
expect_equal "$(mnemonics scripted address)" 'pcaddi ret'

for file in main long joined scripted; do
  aligned=$(symbol_address $file aligned)
  expect_true "$aligned % 64 == 0"
  expect_equal $(($(symbol_address $file too_dear) - aligned)) 4
  expect_equal $(($(symbol_address $file affordable) - aligned)) 16
done

link_raw kept main.o --emit-relocs
expect_equal "$(section_bytes kept .text)" "$(section_bytes main .text)"
expect "^$(printf %x "$(symbol_address kept from_got)") R_LARCH_PCREL20_S2 word" kept_relocs kept .text
expect_no 'GOT_PC|CALL36' kept_relocs kept .text

# A path that joins a pair at its second instruction needs that instruction as it was.
for case in 'pc addi.d PCALA' 'got_pc ld.d GOT_PC'; do
  read -r part second type <<<"$case"
  assemble joining.s <<EOF
function _start
  pcalau12i \$a0, 0
  .reloc _start, R_LARCH_${type}_HI20, word
  .reloc _start, R_LARCH_RELAX
  b second
first:
  pcalau12i \$a0, 0
  .reloc first, R_LARCH_${type}_HI20, word
  .reloc first, R_LARCH_RELAX
second:
  $second \$a0, \$a0, %${part}_lo12(word)
  .reloc second, R_LARCH_RELAX
  holds \$a0, word
  pass
.data
.dword 0
word: .dword 0
EOF
  link_raw joining joining.o
  run ./joining
  expect_equal "$(mnemonics joining first)" pcalau12i
done

assemble padding.s <<<'function _start; .reloc ., R_LARCH_ALIGN, 12; nop'
refused link_raw bad padding.o
expect_message 'R_LARCH_ALIGN.*padding'
