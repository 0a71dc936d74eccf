# Relocations that run a resolver come after those that fill what the resolver reads.
# needs: ifunc glibc
shared_library lib.c <<EOF
int unused $(printf ', ready%d = 1' {1..20});
static int good(void) { return 0; }
static int bad(void) { return 1; }
static void *resolve(void) { return $(printf 'ready%d && ' {1..20}) 1 ? good : bad; }
int work(void) __attribute__((ifunc("resolve")));
int (*volatile pointer)(void) = work;
int call_pointer(void) { return pointer(); }
EOF
compile main.c <<<'int call_pointer(void); int main(void) { return call_pointer(); }'
link main main.o lib.so
run ./main

# The library's resolver reads the program's copies.
sed -i /pointer/d lib.c
recompile lib.c -fPIC
link lib.so -shared lib.o
compile main.c -fno-pic <<EOF
extern int work(void) $(printf ', ready%d' {1..20});
int (*volatile pointer)(void) = work;
int main(void) { return pointer() + $(printf 'ready%d + ' {1..20}) - 20; }
EOF
link main -no-pie main.o lib.so
run ./main
link main -no-pie main.o lib.so -Wl,--pack-dyn-relocs=android
llvm-readelf-22 -r main | awk '/^Relocation section/ { n++ } n == 1 && /R_/' >packed
expect ' work( |$)' tail -n 1 packed

# With eager binding, a resolver finds the other functions' slots filled.
shared_library eager.c -Wl,-z,now <<'EOF'
int work(void) __attribute__((ifunc("resolve"))), getpid(void);
int run(void) { return work(); }
static int good(void) { return 0; }
static void *resolve(void) { return getpid() ? good : 0; }
EOF
compile main.c <<<'int run(void); int main(void) { return run(); }'
link main main.o eager.so
run ./main
