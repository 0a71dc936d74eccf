# gdb finds lines, variables, macros and thread-local offsets in the output.
compile other.c -g3 -ffunction-sections <<'EOF'
int dead(void) { return 1; }
struct point { int x, y; } origin = {3, 4};
__thread int first = 1, second = 2;
int live(void) { return origin.x + second; }
EOF
compile main.c -g3 <<<$'#define ANSWER 42\nint live(void);\nint main(void) { return live() != 5; }'
link main main.o other.o -Wl,--gc-sections
run ./main
gdb -nx -batch -ex 'info line live' -ex 'print origin' -ex 'info address second' -ex 'list main' \
  -ex 'print ANSWER' main >session
expect 'Line 4 of ".*other\.c" starts at address .* <live>' cat session
expect 'x = 3, y = 4' cat session
expect "thread-local variable at offset $(printf %#x "$(symbol_address main second)") " cat session
expect '= 42$' cat session

# GCC's split DWARF leaves it to the linker to make such an offset of an address.
gcc -c -gdwarf-4 -gsplit-dwarf other.c
link main main.o other.o
expect '^.1 = 2$' gdb -nx -batch -ex start -ex 'print second' main
