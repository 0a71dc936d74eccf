# The slots are data, DT_PPC_GOT announces that, and each of many functions is bound when called.
count=3000
for ((i = 0; i < count; i++)); do echo ".globl f$i; .type f$i,@function; f$i: addi 3,3,$i; blr"; done |
  compile library.s
link library.so -shared library.o
{
  echo '.globl sum; sum: mflr 0; stwu 1,-16(1); stw 0,20(1); li 3,0'
  for ((i = 0; i < count; i++)); do echo "bl f$i@plt"; done
  echo 'lwz 0,20(1); mtlr 0; addi 1,1,16; blr; bl absent@plt; .weak absent'
} | compile sum.s
compile main.c <<<'int sum(void), printf(const char *, ...); int main() { printf("%d", sum()); }'
for kind in -no-pie -pie; do
  link main "$kind" main.o sum.o library.so
  expect_output $((count * (count - 1) / 2)) ./main
  expect ' \.plt +PROGBITS .* WA ' readelf -S main
  expect_no 'LOAD.* RWE ' readelf -l main
  expect_no 'NOW' readelf -d main
  expect "\(PLTGOT\) +$(printf %#x "$(section_address main .plt)")$" readelf -d main
  expect "\(PPC_GOT\) +$(printf %#x "$(symbol_address main _GLOBAL_OFFSET_TABLE_)")$" readelf -d main
done
