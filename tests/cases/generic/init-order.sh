# Constructors run by numeric priority, then in input order, with unnumbered ones last.
cat >hooks.h <<'EOF'
int printf(const char *, ...);
#define HOOKS(name, ...)                                                          \
  __attribute__((constructor __VA_ARGS__)) static void up_##name(void) { printf(#name " "); } \
  __attribute__((destructor __VA_ARGS__)) static void down_##name(void) { printf(" " #name); }
EOF
compile one.c -include hooks.h <<<'HOOKS(e) HOOKS(c, (1000)) HOOKS(b, (999))'
compile two.c -include hooks.h <<<'HOOKS(f) HOOKS(d, (1000)) HOOKS(a, (101))'
compile main.c -include hooks.h <<<'int main(void) { printf("main"); }'
for kind in -pie -static; do
  link main "$kind" one.o two.o main.o -Wl,--gc-sections
  expect_output 'a b c d e f main f e d c b a' ./main
done
