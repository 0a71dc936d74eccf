# Large-model sections and GPU code go after all else, each with its own permissions.
compile far.s <<'EOF'
.macro part name, flags, label
.section \name, "\flags", @progbits
.globl \label
\label: ret
.endm
part .ltext, axl, large_code
part .lrodata, al, large_constant
part .ldata, awl, large_data
part .nv_fatbin, a, cuda_code
part .hip_fatbin, a, hip_code
.section .lbss, "awl", @nobits
.zero 5 << 30
.data
.globl pointers
pointers: .quad large_code, large_data, large_constant, cuda_code, hip_code
EOF
compile main.c <<'EOF'
extern unsigned char *pointers[];
char zeros[1 << 22];
int main(void) {
  ((void (*)(void))pointers[0])();
  return zeros[1] + (++*pointers[1] != 0xc4) + (*pointers[2] & *pointers[3] & *pointers[4]) - 0xc3;
}
EOF
for kind in -pie -no-pie; do
  link main $kind main.o far.o
  run ./main
  for symbol in large_code large_constant large_data cuda_code hip_code; do
    expect_true "$(symbol_address main $symbol) > $(symbol_address main zeros)"
  done
  expect_equal "$(readelf -l main | awk '$1 == "LOAD" { print $7 ($8 == "E" ? "E" : "") }' | tail -n 4 | paste -sd' ')" \
    'RE RW RW R'
done

# So does an orphan with the flag, which must not drag .bss into the file.
compile orphan.s <<<$'.section counters, "awl", @progbits\n.quad 1\n.data\n.globl pointers\npointers:'
link main main.o orphan.o
expect_true "$(section_address main counters) > $(symbol_address main zeros)"
expect_true "$(stat -c %s main) < 1 << 20"
