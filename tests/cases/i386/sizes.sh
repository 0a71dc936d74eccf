# The size of a symbol that the loader binds is that of the definition which it finds.
compile measure.s <<'EOF'
.data
.globl measured
measured: .long table@SIZE + 1
EOF
compile main.c -fPIC <<<'char table[24]; extern int measured; int main(void) { return measured != 25; }'
link lib.so -shared measure.o
link main main.o lib.so
run ./main
