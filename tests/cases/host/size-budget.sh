# --size-budget fails a link whose section is too large, names the causes, and leaves the reports.
# main_with LINE
main_with() {
  compile main.s <<END
.globl _start
_start: mov \$60, %eax; xor %edi, %edi; syscall; $1
.org 24; .size _start, 24
.bss; zeros: .zero 2048; .size zeros, 2048
END
}
compile first.s <<<'.globl first; first: jmp second; .org 100; .size first, 100'
compile second.s <<<'.globl second; second: .zero 900; .size second, 900'
archive lib.a first.o second.o
main_with ''
link_raw small main.o lib.a --size-report=base.json --size-report=small.txt \
  --size-budget=.text=1 --size-budget=.text=24 --size-budget=.bss=2K --size-budget=.data=0x10 \
  --size-budget=.unheard=0
run ./small
expect '^\.text: 24 bytes, 0 under its budget of 24$' cat small.txt
refused link_raw out main.o --size-budget=.text=23 --size-budget=.bss=2047
expect_message '\.text has 24 bytes, 1 over its budget of 23; make it smaller' \
  '\.bss has 2,048 bytes, 1 over' '^ +2,048  zeros in main\.o$'

main_with 'call first'
reports=(--size-report=out.json --size-report=out.html --size-report=out.txt)
refused link_raw out main.o lib.a --size-budget=.text=1000 "${reports[@]}" --dependency-file=out.d \
  --reproduce=case.tar
expect_message '\.text has 1,024 bytes, 24 over its budget of 1,000' '^ +900  lib\.a\(second\.o\)$' \
  '^ +second is wanted by lib\.a\(first\.o\)$' '^ +900  second in lib\.a\(second\.o\)$'
expect_no zeros messages
expect_equal "$(echo out*)" 'out.html out.json out.txt'
expect '^\.text: 1,024 bytes, 24 over its budget of 1,000$' cat out.txt
tar -xf case.tar
(cd case && fails "$LINKER" @response.txt && expect_message '24 over its budget')

# With a base, the causes are what grew, and what was there before only if that is not enough.
refused link_raw out main.o lib.a --size-budget=.text=1000 --size-report-base=base.json
expect_message 'Since base\.json: \+1,000 bytes' '\+1,000  first is wanted by main\.o: 2 new members' \
  '\+900  added +lib\.a\(second\.o\)'
expect_no Largest messages
refused link_raw out main.o lib.a --size-budget=.text=10 --size-report-base=base.json
expect_message 'Changed objects' 'Largest objects'

# An old output keeps its reports, and a failed link never becomes the base.
cp small small.before && cp small.txt small.txt.before && cp base.json base.before
refused link_raw small main.o lib.a --size-budget=.text=1000 --size-report=small.txt
expect_message 'the size report of this link is in small\.failed\.txt'
expect '24 over' cat small.failed.txt
refused link_raw out main.o lib.a --size-budget=.text=1000 --size-report=base.json \
  --size-report-base=base.json
expect '"growth"' cat base.failed.json
cmp small small.before && cmp small.txt small.txt.before && cmp base.json base.before

# A relink is held to the budget as well, and the next one starts from the last good output.
main_with ''
relink=(main.o lib.a --incremental)
link_raw relinked "${relink[@]}"
relink+=(--size-budget=.symtab="$(section_size relinked .symtab)")
link_raw relinked "${relink[@]}"
cp relinked relinked.before
main_with 'one_more_symbol:'
refused link_raw relinked "${relink[@]}"
expect_message '\.symtab has .* 24 over'
cmp relinked relinked.before
main_with nop
link_raw relinked "${relink[@]}"
link_raw fresh "${relink[@]}"
cmp relinked fresh

# A compressed section counts as it is in the file.
compile debug.s <<<'.section .debug_padding; .zero 5000'
link_raw out main.o debug.o --size-budget=.debug_padding=200 --compress-debug-sections=zlib
refused link_raw out main.o debug.o --size-budget=.debug_padding=200

refused link_raw out main.o --size-budget=.txet=1000
expect_message 'there is no output section \.txet'
for value in .text .text= =5 .text=-1 .text=1G .text=1,000 .text=99999999999999999999; do
  refused link_raw out main.o --size-budget=$value
  expect_message 'expected SECTION=BYTES'
done
