# Under --no-define-common a library has no copy of its common symbols, and uses the program's.
shared_library libcount.c -Wl,--no-define-common <<'EOF'
__attribute__((common)) int count;
int get(void) { return count; }
EOF
expect ' U count$' nm -D libcount.so
compile main.c <<<'int count = 3, get(void); int main(void) { return get() - 3; }'
link main main.o libcount.so
run ./main

refused link bad.so -shared libcount.o -Wl,--no-define-common,-z,defs
expect_message 'undefined symbol: count'
refused link bad main.o libcount.o -Wl,--no-define-common
expect_message '--no-define-common needs -shared or -r'
link_raw part.o -r libcount.o -d --no-define-common
expect ' C count$' nm part.o
