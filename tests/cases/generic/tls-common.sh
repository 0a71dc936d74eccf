# A thread-local common symbol gets room in the TLS block.
# needs: gcc
compile common.s <<<'.tls_common counter, 4, 4'
compile main.c <<'EOF'
extern __thread int counter;
__thread int other = 5;
int main(void) { return ++counter != 1 || other != 5; }
EOF
link main main.o common.o
run ./main
expect 'TLS .* counter$' readelf -s main
