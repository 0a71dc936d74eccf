# Non-PIC code holds a slot's address for initial exec, and the offset itself for local exec. In a
# library or a PIE the loader patches both.
compile lib.c -fno-pic -O1 <<'EOF'
extern __thread int imported;
__thread int exported[2] = {1, 2};
static __thread volatile int own[3] = {10, 20, 30};
int sum(void) { return imported + exported[1] + own[2]; }
EOF
compile main.c <<<'__thread int imported = 100; int sum(void); int main(void) { return sum() != 132; }'
for packing in nopack pack; do
  link lib.so -shared lib.o -Wl,-z,notext,-z,$packing-relative-relocs
  link main main.o lib.so
  run ./main
done
refused link refused.so -shared lib.o -Wl,-z,text
expect_message 'R_386_TLS_IE .*text relocation' 'R_386_TLS_LE .*text relocation'

compile local.c -fno-pic <<<'static __thread int own; int get(void) { return own; }'
link local.so -shared local.o -Wl,-z,notext
expect STATIC_TLS readelf -d local.so

shared_library owner.c <<<'__thread int imported = 100;'
compile main.c <<<'int sum(void); int main(void) { return sum() != 132; }'
link main -pie main.o lib.o owner.so -Wl,-z,notext
run ./main
