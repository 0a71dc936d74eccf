# Each size of TLS offset, in each model, in a library and in each kind of executable.
cat >counters.c <<'EOF'
__thread int global = 100;
static __thread int first = 20, second = 3;
int count(void) { return global++ + first++ + second++; }
EOF
compile main.c <<<'int count(void); int main() { return count() != 123 || count() != 126; }'
for size in 16 32 64; do
  for model in global-dynamic initial-exec local-exec; do
    recompile counters.c -O2 -fpic -mtls-size=$size -ftls-model=$model
    for kind in $(output_kinds); do
      link main "$kind" main.o counters.o
      run ./main
    done
    [[ $model != local-exec ]] || continue
    link libcounters.so -shared counters.o
    link main main.o libcounters.so
    run ./main
  done
done
