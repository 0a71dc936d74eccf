# Data that points into an imported array keeps its offset.
shared_library libtable.c <<<'int table[] = {10, 11, 12, 13};'
shared_library libpointer.c libtable.so <<<'extern int table[]; int *in_library = table + 3;'
compile main.c -fPIC <<'EOF'
extern int table[], *in_library;
int *in_main = table + 2;
int main(void) { return *in_main != 12 || *in_library != 13 || in_main + 1 != in_library; }
EOF
for kind in -pie -no-pie; do
  link main "$kind" main.o libpointer.so libtable.so
  run ./main
done
expect_no 'GLOB_DAT.* table' readelf -r libpointer.so
