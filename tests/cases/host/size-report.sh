# --size-report gives each byte an owner, and says what was saved and why members are linked.
compile main.s <<'END'
.macro function name, size
  .section .text.\name, "ax"
  .globl \name
\name: .size \name, \size
.endm
function _start, 24
  call twin_a; call twin_b; call _Z6wantedi
  mov $60, %eax; xor %edi, %edi; syscall
function twin_a, 7
  .fill 6, 1, 0x90; ret
function twin_b, 7
  .fill 6, 1, 0x90; ret
function unused, 100
  .zero 100
.section .data.table, "awR"
.globl table, alias
inner: table: alias: .quad 1, 2, 3, text, inline, shared
.size inner, 8; .size table, 40; .size alias, 40
.comm shared, 4, 4
.section .rodata.str1.1, "aMS", @progbits, 1
text: .string "said twice"
.section .rodata.inline, "aG", @progbits, inline, comdat
.weak inline
inline: .zero 13
END
compile first.s <<'END'
.globl _Z6wantedi
_Z6wantedi: lea text(%rip), %rax; jmp deeper
.size _Z6wantedi, . - _Z6wantedi
.comm shared, 64, 4
.section .rodata.str1.1, "aMS", @progbits, 1
text: .string "said twice"
.section .rodata.inline, "aG", @progbits, inline, comdat
.weak inline
inline: .zero 13
END
compile second.s <<<'.globl deeper; deeper: ret'
compile asked.s <<<'.globl asked; asked: ret'
compile idle.s <<<'.globl idle; idle: ret'
compile whole.s <<<'.byte 1'
archive lib.a first.o second.o asked.o idle.o
archive whole.a whole.o
inputs=(main.o lib.a -u asked --whole-archive whole.a --gc-sections --icf=all --defsym=assigned=twin_a)
check() { "$TOP/tests/support/check-size-report" "$@" >lines; }

link_raw program "${inputs[@]}" --size-report=%.json --size-report=page.html \
  --size-report=%.txt
run ./program
check program.json program
for line in 'item .text main.o symbol _start 24' 'item .text main.o symbol twin_a 7' \
  'item .text first.o symbol wanted\(int\) 12' 'item .text second.o section .text 1' \
  'item .data main.o symbol table 40' 'item .data main.o section .data.table 8' \
  'item .bss first.o symbol shared 64' 'item .symtab second.o section .symtab 24' \
  'item \(ELF header\) \(linker\) header \(ELF header\) 64' \
  "section .text $(section_offset program .text) $(section_size program .text) [0-9]+" \
  'saved main.o gc 100' 'saved main.o icf 7' 'saved first.o merging 11' 'saved first.o comdat 13' \
  'reason first.o reference main.o wanted\(int\)' 'reason second.o reference first.o deeper' \
  'reason asked.o option asked' 'reason whole.o whole-archive' 'mangled _Z6wantedi wanted\(int\)' \
  'other .data main.o alias alias 40 table main.o' 'other .data main.o alias inner 8 table main.o' \
  'other .text main.o folded twin_b 7 twin_a main.o' 'other .text second.o label deeper 0' \
  'other .text \(linker\) label assigned 0' 'saving .text main.o gc 100' 'saving .text main.o icf 7' \
  'saving .rodata first.o merging 11' 'saving .rodata first.o comdat 13'; do
  expect "^$line\$" cat lines
done
expect_no '^item.*(alias|inner|twin_b)|idle|unused' cat lines

# The page holds the same data, and neither the report nor the output depends on anything else.
mv program.json first.json && mv program reported
link_raw program "${inputs[@]}"
cmp program reported
link_raw program "${inputs[@]}" --size-report=%.json --threads=5 --shuffle-tasks=1
cmp program.json first.json
"$TOP/tests/support/check-size-report" page.html program | cmp - lines

# The summary has the largest of each kind of thing.
expect "^program: $(stat -c %s program | sed -E 's/([0-9])([0-9]{3})$/\1,\2/') bytes in the file" cat program.txt
expect '^ +64 +\.bss  shared in lib\.a\(first\.o\)$' cat program.txt
expect '^ +[0-9]+ +77  lib\.a$' cat program.txt
expect_equal "$(grep -A1 'Largest symbols' program.txt | tail -n 1 | tr -s ' ')" \
  ' 64 .bss shared in lib.a(first.o)'
link_raw program "${inputs[@]}" --size-report=- | cmp - program.txt

refused link_raw other "${inputs[@]}" --size-report=report.csv
expect_message "--size-report: expected a name that ends in .json, .html or .txt, but got 'report.csv'"
refused link_raw other "${inputs[@]}" --size-report=missing/report.json
expect_message 'cannot write the size report to missing/report.json: No such file'
