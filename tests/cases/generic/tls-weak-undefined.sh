# Guarded code may mention a weak thread-local variable that nothing defines, in any model.
cat >main.c <<'EOF'
extern __thread int absent __attribute__((weak, visibility(VISIBILITY)));
int main(int argc, char **argv) { return argc > 1 ? absent : 0; }
EOF
for visibility in default hidden; do
  for model in global-dynamic local-dynamic initial-exec local-exec; do
    recompile main.c -fPIC -ftls-model="$model" -DVISIBILITY="\"$visibility\""
    for kind in -static -pie; do
      link main "$kind" main.o
      # musl's loader crashes on a thread-local variable that it cannot find, with lld too. So does
      # glibc's for LoongArch.
      if [[ $kind == -static || $visibility == hidden ]] || { has glibc && [[ $TARGET != loongarch64 ]]; }; then
        run ./main
      fi
    done
  done
done

# A library that has no thread-local block must not ask the loader where that is.
recompile main.c -fPIC -ftls-model=initial-exec -DVISIBILITY='"hidden"'
link main.so -shared main.o
link main main.so
run ./main
