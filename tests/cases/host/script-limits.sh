# Absurd nesting, sizes and alignments are refused at once; large but sane layouts work.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<<'.code ax 4 4'
repeat() { yes -- "$2" | head -n "$1" | tr -d '\n'; }
for piece in '(' '-' '1+' 'MAX(1,' '1?1:'; do
  script_refused a.o <<<"x = $(repeat 100000 "$piece")1;"
  expect_message 'at most 1000 levels'
done
for depth in $(seq 40); do echo "INCLUDE $((depth + 1)).ld" >"$depth.ld"; done
script_refused a.o <<<'INCLUDE 1.ld'
expect_message 'at most 32 deep'
for depth in $(seq 20); do repeat 9 "INCLUDE $((depth + 1)).ld " >"$depth.ld"; done
: >21.ld
script_refused a.o <<<'INCLUDE 1.ld'
expect_message 'at most 10000 files'

sections huge.s <<<".zeros aw0 $((1 << 40)) 1"
refused link_raw bad -e 0 a.o huge.o
expect_message 'huge\.o.*\.zeros.*2\^40'
objcopy --set-section-alignment .code=$((1 << 30)) a.o aligned.o
script_refused aligned.o <<<'SECTIONS { .a -4096 : { BYTE(1) *(.code) } }'
expect_message 'address space'

count=66000
awk -v count=$count 'BEGIN { for (i = 0; i < count; i++)
  printf ".section s%d, \"a\"\n.globl x%d\nx%d: .byte 1\n", i, i, i }' >many.s
recompile many.s
awk -v count=$count 'BEGIN { print "SECTIONS {"; for (i = count - 1; i >= 0; i--)
  printf "o%d : { *(s%d) } end%d = .;\n", i, i, i; print "}" }' >many.ld
link_raw many -e 0 many.o -T many.ld
expect "^0*$(printf %x $((count - 1))) . x0$" llvm-nm-22 many
