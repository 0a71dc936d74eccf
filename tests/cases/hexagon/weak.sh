# Guarded uses of missing weak symbols link far from address 0, and the symbols are null.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
start_file
compile main.c -fno-pic -O0 <<'EOF'
extern int variable __attribute__((weak));
int function(void) __attribute__((weak));
int main(void) {
  if (&variable)
    return variable + 1;
  if (function)
    return function() + 1;
  __asm__ volatile("{ r9 = add(r9, r9); call function; r10 = add(r9, r9) }" ::: "r9", "r10", "r31");
  return 0;
}
EOF
expect 'GPREL16_2.*variable' readelf -r main.o
link_raw main start.o main.o --image-base=0x20000000
run ./main
