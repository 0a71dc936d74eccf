# -l takes the first directory that has the library, and there the shared one unless told otherwise.
mkdir early late foreign
compile main.c <<<'int puts(const char *); const char *f(void); int main(void) { puts(f()); }'
for name in early late; do
  compile $name.c <<<"const char *f(void) { return \"$name archive\"; }"
  archive $name/libf.a $name.o
done
shared_library libf.c <<<'const char *f(void) { return "shared"; }'
cp libf.so late/

link main main.o -Learly -Llate -lf
expect_output 'early archive' ./main
link main main.o -lf -Llate -Learly
expect_output shared ./main
link main main.o -Llate -Wl,-Bstatic -lf -Wl,-Bdynamic
expect_output 'late archive' ./main
link main main.o -Llate -l:libf.a
expect_output 'late archive' ./main

# A script of a staged tree names its files as they will be installed.
echo 'GROUP(/early/libf.a)' >staged.ld
warned link main main.o -L. staged.ld
expect_message 'staged\.ld: /early/libf\.a does not exist, so \./early/libf\.a is linked'
expect_output 'early archive' ./main
refused link bad main.o staged.ld
expect_message "staged\.ld's input /early/libf\.a: No such file"

# Without a soname, a library found by search is needed by its file name alone.
link late/libbare.so -shared libf.o
link main main.o -Llate -lbare
expect '^libbare\.so ' needed_libraries main

echo '{ local: *; };' >late/hide.map
link hidden.so -shared libf.o -Llate -Wl,--version-script=hide.map
expect_no ' f$' nm -D hidden.so
