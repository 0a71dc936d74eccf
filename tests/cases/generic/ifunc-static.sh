# Start-up code applies IRELATIVE in a static program, and the self-relocator in a static PIE: once.
# needs: ifunc static-pie
compile main.c <<'EOF'
static int calls;
static int chosen(void) { return 7; }
static void *resolve(void) { return calls++, chosen; }
static int f(void) __attribute__((ifunc("resolve")));
int main(void) { return f() != 7 || calls != 1; }
EOF
for kind in -static -static-pie; do
  link main "$kind" main.o
  run ./main
done
