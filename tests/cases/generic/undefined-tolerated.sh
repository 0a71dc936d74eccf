# A missing symbol that is tolerated is at address 0, however far that is from the code.
compile main.c -fno-pic <<'EOF'
extern int missing(void), absent;
int main(int argc, char **argv) { return argc > 1 ? missing() + absent : 0; }
EOF
warned link main -static main.o -Wl,--warn-unresolved-symbols
expect_message 'undefined symbol: missing' 'undefined symbol: absent'
run ./main
link main -static main.o -Wl,--unresolved-symbols=ignore-all
run ./main
