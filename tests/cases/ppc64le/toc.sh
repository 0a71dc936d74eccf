# Loads from the TOC become sums, and upper halves go, unless some code in the object is unusual.
compile data.c <<<'int near = 1, gap[20000] = {1}, far = 2;' -fno-toplevel-reorder
compile main.c -O2 -fPIC <<'EOF'
extern int near, far, optind, missing __attribute__((weak));
int printf(const char *, ...);
int *near_address(void) { return &near; }
int *far_address(void) { return &far; }
int *import_address(void) { return &optind; }
int *missing_address(void) { return &missing; }
int main(void) { printf("%d %d %d %d", *near_address(), *far_address(), *import_address(), !missing_address()); }
EOF
# body FILE FUNCTION: its mnemonics between the local entry point and the return.
body() { objdump -d --no-show-raw-insn --disassemble="$2" "$1" | awk '/^ +[0-9a-f]+:/ && n++ > 1 { if ($2 == "blr") exit; printf "%s ", $2 }'; }
for kind in -no-pie -pie; do
  link main "$kind" main.o data.o
  expect_output '1 2 1 1' ./main
  expect_equal "$(body main far_address)" 'addis addi '
  expect_equal "$(body main import_address)" 'nop ld '
  expect_equal "$(body main missing_address)" 'nop ld '
done
expect_equal $(($(symbol_address main .TOC.) - $(section_address main .got))) 32768
expect_equal "$(od -An -tu8 -N8 -j "$(section_offset main .got)" main | tr -d ' ')" "$(symbol_address main .TOC.)"
for option in --no-toc-optimize --no-relax; do
  link main main.o data.o "-Wl,$option"
  expect_output '1 2 1 1' ./main
  expect_equal "$(body main far_address)" 'addis ld '
done
link libmain.so -shared main.o data.o
expect_equal "$(body libmain.so far_address)" 'nop ld '
link main main.o data.o -Wl,--emit-relocs
expect_count 1 'TOC16_HA far ' kept_relocs main .text
expect_count 1 'TOC16_LO far ' kept_relocs main .text

# exits_with_5 LINKER_ARGUMENT... <<CODE: the code leaves 5 in r3. `word` holds 5, and `entry` its address.
exits_with_5() {
  compile start.s <<EOF
.abiversion 2
.section .toc, "aw"; entry: .quad word
.data; .balign 8; .skip 0x20000; word: .quad 5, 6
.text; .globl _start
_start: lis 2,.TOC.@ha; addi 2,2,.TOC.@l
$(cat)
subi 3,3,5; li 0,1; sc
EOF
  link_raw start start.o "$@"
  run ./start
}
exits_with_5 <<<'addis 9,2,entry@toc@ha; addi 9,9,entry@toc@l; ld 9,0(9); ld 3,0(9)'
exits_with_5 <<<'addis 9,2,entry@toc@ha; ldu 3,entry@toc@l(9); ld 9,0(9); ld 3,0(9)'
exits_with_5 <<<'lis 9,entry@toc@ha; add 9,9,2; ld 9,entry@toc@l(9); ld 3,0(9)'
exits_with_5 <<<'addis 9,2,entry@toc@ha; b 1f; .section .text.cold, "ax"; 1: lwz 9,entry@toc@l(9); ld 3,0(9)'
exits_with_5 <<<'addis 9,2,word@got@ha; ld 9,word@got@l(9); ld 3,0(9)'
expect_no '\sld +r9' objdump -d start
exits_with_5 <<<'addis 9,2,word@got@ha; addi 9,9,word@got@l; ld 9,0(9); ld 3,0(9)'
exits_with_5 <<<'ld 9,word+8@got(2); ld 3,-8(9)'
# The sum would not reach, so the load stays.
exits_with_5 -Tdata=0x200000000 <<<'addis 9,2,entry@toc@ha; ld 9,entry@toc@l(9); ld 3,0(9)'
exits_with_5 --defsym=.TOC.=0x10010000 <<<'addis 9,2,word@toc@ha; ld 3,word@toc@l(9)'

# Code of the small model still reaches its part of a TOC that has outgrown 64 KiB.
compile large.s -Wa,-W <<<'.section .toc, "aw"; .skip 0x20000'
exits_with_5 large.o <<<'ld 9,entry@toc(2); ld 3,0(9)'
link_raw start large.o start.o
run ./start
compile small.s -Wa,-W <<<'.section .toc, "aw"; .skip 0x10000; last: .quad 0; .text; ld 3,last@toc(2)'
refused link_raw bad start.o small.o
expect_message 'small\.o.*R_PPC64_TOC16_DS out of range'

# An entry may outlive the COMDAT group that it points into.
compile group.s <<'EOF'
.section .text.f, "axG", @progbits, f, comdat
table: blr
.section .toc, "aw"; .quad table
EOF
link_raw start start.o group.o group.o
run ./start
