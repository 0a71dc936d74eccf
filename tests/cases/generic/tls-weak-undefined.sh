# Guarded code may mention a weak thread-local variable that nothing defines.
cat >main.c <<'EOF'
extern __thread int absent __attribute__((weak, visibility("hidden")));
int main(int argc, char **argv) { return argc > 1 ? absent : 0; }
EOF
for model in global-dynamic initial-exec local-exec; do
  recompile main.c -fPIC -ftls-model="$model"
  link main -static main.o
  run ./main
done
