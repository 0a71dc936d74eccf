# An executable reaches a library's variable through general-dynamic and descriptor code, relaxed or not.
shared_library lib.c <<<'__thread int before = 1, shared = 5; int *address(void) { return &shared; }'
cat >main.c <<'EOF'
extern __thread int shared;
int *address(void);
int main(void) { return shared != 5 || &shared != address(); }
EOF
dialects=(-fPIC)
if has tlsdesc; then dialects+=("$TLSDESC_FLAG"); fi
for dialect in "${dialects[@]}"; do
  recompile main.c -O2 -fPIC "$dialect"
  for relax in --relax --no-relax; do
    link main main.o lib.so -Wl,"$relax"
    run ./main
  done
done
