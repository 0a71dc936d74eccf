# --size-report-base shows what was added, removed or resized, and nothing that only moved.
# object NAME LINE...: in the lines, "def SYMBOL SIZE [CALLEE]" defines a function.
object() {
  printf '%s\n' '.macro def name, size, callee' '.section ".text.\name", "ax"; .globl "\name"' \
    '"\name": .ifnb \callee; jmp \callee; .endif' '.org "\name" + \size; .size "\name", \size' \
    '.endm' "${@:2}" | compile "$1.s"
}
# compare ARGUMENT...: links with base.json as the base, and lists the changes in "lines".
compare() {
  link_raw out "$@" --size-report-base=base.json --size-report=out.json --size-report=out.txt
  "$TOP/tests/support/check-size-report" out.json out | sed -n 's/^changed //p' >lines
}
# Padding belongs to the linker, and follows from the other changes.
expect_changes() { expect_equal "$(grep -E "^($1) " lines | grep -v '(linker)')" "$2"; }

object main 'def _start 20 old' 'def shrinks 50' '.bss; zeros: .zero 10; .size zeros, 10'
object old 'def old 300'
object first 'def first 1000 second'
object second 'def second 2000'
archive libold.a old.o
archive libnew.a first.o second.o
link_raw out -s main.o libold.a libnew.a --size-report=base.json
compare -s main.o libold.a libnew.a
expect_no . cat lines
expect '^Since base\.json: no change$' cat out.txt

object main 'def _start 20 first' 'def shrinks 40' '.bss; zeros: .zero 5010; .size zeros, 5010'
compare -s main.o libold.a libnew.a
expect_changes 'references|libraries|objects|symbol' 'references first added 3000 3000 2 first<-main.o
libraries libnew.a added 3000 3000
libraries libold.a removed -300 -300
objects main.o resized -10 4990
objects second.o added 2000 2000 second<-first.o first<-main.o
objects first.o added 1000 1000 first<-main.o
objects old.o removed -300 -300
symbol .bss main.o zeros resized 5000
symbol .text second.o second added 2000
symbol .text first.o first added 1000
symbol .text old.o old removed -300
symbol .text main.o shrinks resized -10'
expect '^sections .bss resized 0 5000$' cat lines
expect_equal "$(grep -A2 'added  *libnew.a(second.o)' out.txt | tr -s ' ')" \
  ' +2,000 +2,000 added libnew.a(second.o)
 second is wanted by libnew.a(first.o)
 first is wanted by main.o'
expect '^ +\+3,000 +\+3,000  first is wanted by main\.o: 2 new members$' cat out.txt
expect '^ +-300 +\.text  removed  old in libold\.a\(old\.o\)$' cat out.txt
cp out.json one-thread.json
compare -s main.o libold.a libnew.a --threads=4 --shuffle-tasks=3
cmp out.json one-thread.json

# Another directory, a temporary name and a hash in a library's name are no growth.
link_raw out main.o libnew.a --size-report=base.json
mkdir elsewhere
cp libnew.a elsewhere/ && cp libnew.a libnew-4f2a.a && cp main.o elsewhere/cc1234.o
for library in elsewhere/libnew.a libnew-4f2a.a; do
  compare elsewhere/cc1234.o $library
  expect_no . cat lines
done

# Members of one name are told apart by their symbols.
mkdir a b
object a/util 'def from_a 100'
object b/util 'def from_b 700'
ar qc libutil.a b/util.o a/util.o
link_raw out -s main.o libnew.a -u from_a libutil.a --size-report=base.json
compare -s main.o libnew.a -u from_a -u from_b libutil.a
expect_changes 'objects|symbol' 'objects util.o added 700 700 from_b<-option
symbol .text util.o from_b added 700'

# What several objects have belongs to the first, so it changes hands with their order.
shared=('.section .text._Z6inlinev, "axG", @progbits, _Z6inlinev, comdat; .weak _Z6inlinev'
  '_Z6inlinev: .cfi_startproc; .zero 64; .cfi_endproc; .size _Z6inlinev, 64'
  '.section .rodata._Z6inlinev, "aG", @progbits, _Z6inlinev, comdat; .zero 32'
  '.section .rodata.str1.1, "aMS", @progbits, 1; .string "both"'
  'text: .string "have these"; .size text, 11')
object left 'def left 80' "${shared[@]}" '.data; count.1: .long 0; .size count.1, 4'
object right 'def right 80' "${shared[@]}"
link_raw out -e 0 left.o right.o --icf=all --size-report=base.json
compare -e 0 right.o left.o --icf=all --no-demangle
expect_no . cat lines
# Nor is it growth that the compiler numbers a variable anew. But a longer string is.
object left 'def left 80' "${shared[@]}" '.string "more"' '.data; count.2: .long 0; .size count.2, 4'
compare -e 0 left.o right.o --icf=all
expect_changes 'symbol|section' 'section .rodata left.o .rodata.str1.1 resized 5'

# Names that are not UTF-8 keep their bytes, and stay apart.
object odd "def bad$(printf '\376') 8" "def bad$(printf '\377') 8"
link_raw out -s -e 0 odd.o --size-report=base.json
object odd "def bad$(printf '\377') 9"
compare -s -e 0 odd.o
expect_changes symbol 'symbol .text odd.o 626164fe removed -8
symbol .text odd.o 626164ff resized 1'

# Compressed sections add up too.
object debug 'def _start 8' '.section .debug_info_padding; .zero 5000'
compare debug.o --compress-debug-sections=zlib
expect "^sections .debug_info_padding added $(section_size out .debug_info_padding) 0$" cat lines
