# GNU, thin, BSD and 64-bit archives all work, with or without an index, long names and foreign members.
mkdir -p objects libraries
compile main.c <<<'int a(void); int main(void) { return a() != 3; }'
compile objects/a.c <<<'int b(void); int a(void) { return b() + 1; }'
compile objects/a_name_too_long_for_the_header.c <<<'int b(void) { return 2; }'
compile objects/unused.c <<<'int missing(void); int unused(void) { return missing(); }'
# Its odd size leaves the next member at an address that is only 2-byte aligned.
printf 'notes' >objects/lib.rmeta
members=(objects/lib.rmeta objects/*.o)

ar rcs libraries/gnu.a "${members[@]}"
ar rcS libraries/no-index.a "${members[@]}"
ar rcsT libraries/thin.a objects/*.o
ar rcST libraries/thin-no-index.a objects/*.o
ar rcs objects/inner.a objects/unused.o objects/a_name*.o
ar rcsT libraries/nested.a objects/inner.a objects/a.o
llvm-ar-22 --format=bsd rcs libraries/bsd.a "${members[@]}"
SYM64_THRESHOLD=1 llvm-ar-22 --format=gnu rcs libraries/wide.a "${members[@]}"
expect /SYM64/ cat libraries/wide.a
printf '!<arch>\n' >empty.a

for library in libraries/*.a; do
  link main main.o empty.a "$library"
  run ./main
  expect_no unused nm main
done

refused link bad main.o -Wl,--whole-archive libraries/nested.a -Wl,--no-whole-archive
expect_message 'nested\.a\(\.\./objects/inner\.a\(unused\.o\)\)'
archive objects/inner.a objects/a.o
refused link bad main.o libraries/nested.a
expect_message 'nested\.a: .*inner\.a has no member at offset'

rm objects/a.o
refused link bad main.o libraries/thin.a
expect_message 'a\.o' 'thin\.a'
