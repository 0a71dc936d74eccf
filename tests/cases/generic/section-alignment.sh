# Alignment beyond a page is honoured in memory, also where the loader picks the address.
# needs: glibc
compile main.c <<'EOF'
char data[3] __attribute__((aligned(0x20000))) = {1};
char zeros[3] __attribute__((aligned(0x80000)));
int main(void) { return data[0] != 1 || zeros[2]; }
EOF
for kind in -pie -no-pie; do
  link main "$kind" main.o
  run ./main
  expect_true "$(symbol_address main data) % 0x20000 == 0"
  expect_true "$(symbol_address main zeros) % 0x80000 == 0"
  expect ' 131072$' segments main LOAD
  while read -r offset _; do
    expect_true "$offset <= $(stat -c %s main)"
  done < <(segments main LOAD)
done
