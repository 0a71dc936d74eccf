# The case of both x86 targets: code with a split stack calls ordinary code that needs much more.
compile plain.c -O1 -fPIC <<'EOF'
int plain(void) {
  volatile char bytes[100000];
  for (int i = 0; i < 100000; i += 8)
    bytes[i] = 1;
  return bytes[0];
}
EOF
compile split.c -O1 -fsplit-stack -fPIC -fcf-protection <<'EOF'
int plain(void);
__attribute__((noinline)) static int small(void) { return plain() + 1; }
__attribute__((noinline)) static int large(void) {
  volatile char pad[1000];
  pad[0] = 1;
  return plain() + pad[0];
}
int down(int n) {
  volatile char pad[3000];
  pad[0] = 0;
  return n ? (n % 2 ? small() : large()) + down(n - 1) + pad[0] : 0;
}
int main(void) { return down(400) != 800; }
EOF
link plain.so -shared plain.o
for plain in plain.o plain.so; do
  link main -fsplit-stack split.o "$plain"
  run ./main
done
for function in small large; do
  expect 'call.*<__morestack_non_split>' objdump --disassemble="$function" main
done
expect 'call.*<__morestack>' objdump --disassemble=down main

link_raw part.o -r split.o
link main -fsplit-stack part.o plain.o
run ./main
refused link_raw mixed.o -r split.o plain.o
expect_message 'split\.o.*-fsplit-stack.*plain\.o'
