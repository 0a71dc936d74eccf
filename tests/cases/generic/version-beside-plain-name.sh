# glibc lets a name without a version answer a reference to any version, so the loader must meet
# the right version first.
# needs: glibc copy-relocations
echo 'V1 { }; V2 { } V1;' >map
shared_library libbase.c -Wl,--version-script=map <<'EOF'
int old_value = 1;
__asm__(".symver old_value, value@V1, remove");
int plain_entry(void) { return 3; }
__asm__(".symver plain_entry, entry@, remove");
int new_entry(void) { return 4; }
__asm__(".symver new_entry, entry@V2, remove");
EOF
shared_library libuser.c libbase.so <<'EOF'
extern int old_value, new_entry(void);
__asm__(".symver old_value, value@V1");
__asm__(".symver new_entry, entry@V2");
int ask(void) { return 10 * old_value + new_entry(); }
EOF
compile plain.c <<<'int value = 9;'
compile main.c -fno-pic <<'EOF'
extern int old_value, ask(void), printf(const char *, ...);
__asm__(".symver old_value, value@V1");
int main(void) {
  old_value++;
  printf("%d\n", ask());
}
EOF
link program -no-pie plain.o main.o libuser.so libbase.so -Wl,-E
expect_output 24 ./program
