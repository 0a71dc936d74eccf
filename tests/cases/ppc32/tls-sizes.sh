# Each size of TLS offset, in each model, in a library and in each kind of executable.
cat >counters.c <<'EOF'
__thread int GLOBAL = 100;
static __thread int first = 20, second = 3;
int COUNT(void) { return GLOBAL++ + first++ + second++; }
EOF
compile main.c <<'EOF'
int count16(void), count32(void), count64(void);
static int fails(int (*count)(void)) { return count() != 123 || count() != 126; }
int main(void) { return fails(count16) || fails(count32) || fails(count64); }
EOF
for model in global-dynamic initial-exec local-exec; do
  for size in 16 32 64; do
    cc -c counters.c -o size$size.o -O2 -fpic -mtls-size=$size -ftls-model=$model \
      -DGLOBAL=global$size -DCOUNT=count$size
  done
  for kind in $(output_kinds); do
    link main "$kind" main.o size*.o
    run ./main
  done
  [[ $model != local-exec ]] || continue
  link libcounters.so -shared size*.o
  link main main.o libcounters.so
  run ./main
done
