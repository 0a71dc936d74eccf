# An object, archive or shared library that was cut short is refused with the file's name.
shared_library whole.c <<<'int f(void) { return 1; }'
archive whole.a whole.o
compile user.c -fPIC <<<'int f(void); int use(void) { return f(); }'
for extension in o a so; do
  size=$(stat -c %s whole.$extension)
  for length in 0 20 63 100 $((size / 2)) $((size - 9)); do
    head -c "$length" whole.$extension >cut.$extension
    refused link_raw out -shared -z defs -nostdlib user.o cut.$extension
    expect_message "cut\.$extension"
  done
done
