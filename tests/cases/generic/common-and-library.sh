# A common symbol and a library's variable of that name are one: it has the library's initial value,
# or else the room and the alignment that the library needs.
# needs: copy-relocations
shared_library libbase.c <<'EOF'
int limits[4] = {5, 6, 7, 8};
char table[96] __attribute__((aligned(64)));
__attribute__((weak)) char spare[80] = {1};
void fill(void) {
  for (int i = 0; i < 96; i++)
    table[i] = spare[i % 80] = 9;
}
EOF
cat >user.c <<'EOF'
int limits[4];
char table[1], after_table, spare[1], after_spare;
void fill(void);
int check(void) {
  fill();
  return limits[2] != 7 || table[0] != 9 || after_table || after_spare;
}
EOF
compile main.c <<<'int check(void); int main(void) { return check(); }'
for kind in pie:PIE no-pie:no-PIE; do
  recompile user.c -fcommon "-f${kind#*:}"
  link main "-${kind%:*}" main.o user.o libbase.so
  run ./main
  expect_equal "$(symbol_size main table) $(symbol_size main spare)" '96 80'
  expect_true "$(symbol_address main table) % 64 == 0"
done
recompile user.c -fcommon -fPIC
link libuser.so -shared user.o libbase.so
link main main.o libuser.so -Wl,-rpath-link,.
run ./main
