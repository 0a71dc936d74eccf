# Absurd nesting, sizes and alignments are refused at once; large but sane layouts work.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
sections a.s <<<'.code ax 4 4'
repeat() { yes -- "$2" | head -n "$1" | tr -d '\n'; }
for piece in '(' '-' '1+' 'MAX(1,' '1?1:'; do
  script_refused a.o <<<"x = $(repeat 20000 "$piece")1;"
  expect_message 'at most 1000 levels'
done
echo "x = $(repeat 990 '1+(')1$(repeat 990 ')');" >deep.ld
(ulimit -s 128 && link_raw deep -e 0 a.o deep.ld -Map deep.map)
expect_equal "$(symbol_address deep x)" 991
for depth in $(seq 40); do echo "INCLUDE $((depth + 1)).ld" >"$depth.ld"; done
script_refused a.o <<<'INCLUDE 1.ld'
expect_message 'at most 32 deep'
for depth in 1 2 3 4 5; do printf "INCLUDE $((depth + 1)).ld %.0s" {1..9} >"$depth.ld"; done
: >6.ld
script_refused a.o <<<'INCLUDE 1.ld'
expect_message 'at most 10000 files'

sections huge.s <<<".zeros aw0 $((1 << 40)) 1"
refused link_raw bad -e 0 a.o huge.o
expect_message 'huge\.o.*\.zeros.*2\^40'
objcopy --set-section-alignment .code=65536 a.o aligned.o
script_refused aligned.o <<<'SECTIONS { .a -4096 : { BYTE(1) *(.code) } }'
expect_message 'address space'

# More output sections than a symbol's own field can number.
{ echo 'SECTIONS {' && seq -f '.%g : { BYTE(1) }' 65300 && echo '.last : { last = .; *(.code) } }'; } >many.ld
link_raw many -e 0 a.o -T many.ld
expect "$(printf %x 65300) .* 65301 last$" readelf -s many
