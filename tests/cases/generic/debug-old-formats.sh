# Stabs keep their strings, and .zdebug sections are read like other compressed ones.
# needs: gcc
compile main.c <<<'int one(void), two(void); int main(void) { return one() + two(); }'
for name in one two; do
  { seq -f "int ${name}_%g;" 40 && echo "int $name(void) { return 0; }"; } |
    compile $name.c -g -gz=zlib-gnu
  compile stabs-$name.s -Wa,--gstabs <<<".globl in_$name; in_$name: nop"
done
expect '\.zdebug_info' readelf -S one.o
link_raw joined.o -r one.o two.o stabs-one.o stabs-two.o
link main main.o one.o two.o stabs-one.o stabs-two.o
link again main.o joined.o
for program in main again; do
  run ./$program
  expect_no zdebug readelf -S $program
  expect 'two\.c:41' binutil addr2line -e $program "$(printf %x "$(symbol_address $program two)")"
  expect_count 2 ' SO .* stabs-(one|two)\.s$' objdump -G $program
  strings=$(readelf -S $program | sed -n 's/^ *\[ *\([0-9]*\)\] \.stabstr .*/\1/p')
  expect "\.stab +PROGBITS .* $strings +0 +4$" readelf -S $program
done
# They can be written too.
link_raw packed.o -r one.o two.o --compress-debug-sections=zlib-gnu
expect_count 2 ' \.(rela?\.)?zdebug_info ' readelf -S packed.o
link packed main.o packed.o -Wl,--compress-debug-sections=zlib-gnu
run ./packed
expect '\.zdebug_info' readelf -S packed
expect 'two\.c:41' binutil addr2line -e packed "$(printf %x "$(symbol_address packed two)")"

link stripped main.o joined.o -Wl,-S
expect_no 'stab|debug' readelf -S stripped

refused link_raw twice one.o one.o
expect_message 'defined at one\.c:2,'
printf '\0\0\0' | overwrite one.o .zdebug_info 12
refused link damaged main.o one.o two.o
expect_message 'one\.o: damaged file: section \.debug_info does not decompress'
