# A resolver may call through the PLT, so IRELATIVE is applied after the slots are set up, however
# the loader chooses to bind.
# needs: ifunc glibc
shared_library libprobe.c <<<'int probe(void) { return 1; }'
compile main.c <<'EOF'
int probe(void);
static int chosen(void) { return 7; }
static void *resolve(void) { return probe() ? chosen : 0; }
static int f(void) __attribute__((ifunc("resolve")));
int main(void) { return f() != 7; }
EOF
for binding in lazy now; do
  link main -pie main.o libprobe.so -Wl,-z,"$binding"
  run ./main
  LD_BIND_NOW=1 run ./main
done
