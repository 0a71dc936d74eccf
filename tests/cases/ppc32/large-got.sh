# -fpic reaches 16K slots, on both sides of _GLOBAL_OFFSET_TABLE_.
# make_sum WORDS PAIRS
make_sum() {
  compile sum.s <<EOF
.macro word
  .pushsection .data; word\\@: .long 1; .popsection
  lwz 9,word\\@@got(30); lwz 9,0(9); add 31,31,9
.endm
.macro pair
  .pushsection .tdata, "awT"; pair\\@: .long 2; .popsection
  addi 3,30,pair\\@@got@tlsgd; bl __tls_get_addr(pair\\@@tlsgd)@plt; lwz 9,0(3); add 31,31,9
.endm
.globl sum; .type sum,@function
sum: mflr 0; stwu 1,-16(1); stw 0,20(1); stmw 30,8(1); bcl 20,31,1f
1: mflr 30; addis 30,30,_GLOBAL_OFFSET_TABLE_-1b@ha; addi 30,30,_GLOBAL_OFFSET_TABLE_-1b@l
  li 31,0
  .rept $1; word; .endr
  .rept $2; pair; .endr
  mr 3,31; lwz 0,20(1); mtlr 0; lmw 30,8(1); addi 1,1,16; blr
EOF
}
compile main.c <<<'int sum(void), printf(const char *, ...); int main() { printf("%d", sum()); }'

# With one of these counts a pair would lie across the loader's words.
for words in 8000 8001; do
  make_sum $words 4180
  link libsum.so -shared sum.o
  link main main.o libsum.so
  expect_output $((words + 8360)) ./main
done

make_sum 15000 0
for kind in $(output_kinds); do
  link main "$kind" main.o sum.o
  expect_output 15000 ./main
done

make_sum 16385 0
refused link main main.o sum.o
expect_message 'sum\.o.*R_PPC_GOT16.*range' '-fPIC'
