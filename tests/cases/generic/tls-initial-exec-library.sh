# A library with initial-exec accesses says so, and reaches its private variables at their offsets.
shared_library lib.c <<'EOF'
#define INITIAL_EXEC __attribute__((tls_model("initial-exec")))
INITIAL_EXEC static __thread int first = 1, second = 20;
INITIAL_EXEC __attribute__((visibility("hidden"))) __thread int third = 300;
int sum(void) { return first++ + second++ + third++; }
EOF
compile main.c <<<'int sum(void); __thread int own = 9; int main(void) { return sum() + own - 330; }'
link main main.o lib.so
run ./main
expect 'FLAGS.*STATIC_TLS' readelf -d lib.so
