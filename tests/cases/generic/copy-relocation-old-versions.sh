# A library that was built against an old version of a variable's name sees the program's copy too.
# needs: copy-relocations glibc
echo 'V1 { global: former; }; V2 { global: level; local: *; } V1;' >versions
shared_library lib.c -Wl,--version-script=versions <<'EOF'
int level = 1;
extern int renamed __attribute__((alias("level"))), same __attribute__((alias("level")));
__asm__(".symver renamed, former@V1\n.symver same, level@V1");
EOF
shared_library old.c lib.so <<'EOF'
extern int renamed, same;
__asm__(".symver renamed, former@V1\n.symver same, level@V1");
int old_view(void) { return renamed * 10 + same; }
EOF
compile main.c -fno-pic <<'EOF'
extern int level;
int old_view(void);
int main(void) { return level = 5, old_view() != 55; }
EOF
link main -no-pie main.o lib.so old.so
run ./main
