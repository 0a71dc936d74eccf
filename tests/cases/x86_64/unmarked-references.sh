# Old assemblers give a call R_X86_64_PC32, which must not count as taking an address. The address
# of a missing weak symbol is null even if code in a PIE computes it from %rip.
compile seven.s <<'EOF'
.globl seven
seven: mov $7, %eax
ret
EOF
compile old.s <<'EOF'
.globl call_seven, address_of_missing
.weak missing
.hidden missing
call_seven: .byte 0xe9
.long seven - . - 4
address_of_missing: lea missing+8(%rip), %r9
mov %r9, %rax
ret
EOF
compile main.c <<'EOF'
long call_seven(void), address_of_missing(void);
int main(void) { return call_seven() != 7 || address_of_missing() != 8; }
EOF
link seven.so -shared seven.o
link old.so -shared old.o seven.so
for inputs in '-pie old.o' '-no-pie old.o' old.so; do
  # shellcheck disable=SC2086
  link main main.o $inputs seven.so
  run ./main
done

# If the loader may define it, only the GOT can tell.
compile optional.s <<<'.weak optional; lea optional(%rip), %rax'
refused link refused -pie main.o old.o optional.o seven.so
expect_message "optional\.o.*'optional'.*-fPIC"
