# A table in a library's code has a size but no type. A load from it shows that it can be copied.
# needs: copy-relocations
compile table.S <<'EOF'
.text
.balign 8
.globl table
.size table, 8
table: .long 40, 2
EOF
link lib.so -shared table.o
compile main.c -fno-pic -O1 <<'EOF'
extern const int table;
const int *volatile pointer;
int main(void) { return table != 40 || (pointer = &table)[1] != 2; }
EOF
if [[ $TARGET == @(arm32|hexagon|loongarch64) ]]; then
  # Their relocations are the same for a load as for an address. On LoongArch, this code loads
  # through the address that it takes.
  refused link main -no-pie main.o ./lib.so
  expect_message 'data or code'
else
  link main -no-pie main.o ./lib.so -Wl,-z,notext
  run ./main
fi
