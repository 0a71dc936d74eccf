# A call counts from its own address, so it cannot reach an absolute symbol in an output that moves.
compile rom.S <<'EOF'
.globl rom_entry
.hidden rom_entry
.set rom_entry, 0x7000
EOF
compile main.c -fPIC <<'EOF'
void rom_entry(void);
int main(int argc, char **argv) { if (argc > 1) rom_entry(); }
EOF
for kind in -pie -shared; do
  refused link refused "$kind" main.o rom.o
  expect_message "main\.o.*'rom_entry'.*absolute"
done
link main -no-pie main.o rom.o
run ./main
