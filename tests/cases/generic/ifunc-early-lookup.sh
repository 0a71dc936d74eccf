# An exported IFUNC works even if the loader looks it up before its module's PLT is ready.
# needs: ifunc glibc
cat >work.c <<'EOF'
int getpid(void);
static int good(void) { return 7; }
static void *resolve(void) { return getpid() ? good : 0; }
int work(void) __attribute__((ifunc("resolve")));
EOF
cat >user.c <<'EOF'
int work(void);
int (*volatile pointer)(void) = work;
int check(void *address) { return address != work || address != pointer || pointer() + work() != 14; }
EOF
recompile work.c -fPIC
recompile user.c -fPIC
compile main.c -fPIC <<<'int work(void), check(void *); int main(void) { return check(work); }'

# Its own library takes its address. A program can still interpose.
compile other.c <<<'int work(void) { return 0; }'
for binding in lazy now; do
  link both.so -shared work.o user.o -Wl,-z,$binding
  link main main.o ./both.so
  run ./main
done
link main main.o other.o ./both.so
run ./main && fail "the program's function did not interpose"

# A library takes the address of the program's.
link user.so -shared user.o
compile caller.c -fPIC <<'EOF'
extern int (*volatile pointer)(void);
int main(void) { return pointer() != 7; }
EOF
for kind in -pie -no-pie; do
  link main $kind caller.o work.o ./user.so
  run ./main
done
