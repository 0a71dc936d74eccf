# Each module sees the bounds of its own section, however they come to be defined.
# needs: glibc
cat >part.c <<'EOF'
extern int __start_plugs[];
static int entry __attribute__((used, section("plugs"))) = VALUE;
int NAME(void) { return *__start_plugs; }
EOF
compile one.c -fPIC -DNAME=one -DVALUE=1 <part.c
compile two.c -fPIC -DNAME=two -DVALUE=2 <part.c
compile main.c <<<'int one(void), two(void); int main(void) { return one() != 1 || two() != 2; }'

# A script provides them.
echo 'SECTIONS { .plugs : { PROVIDE(__start_plugs = .); *(plugs) } } INSERT AFTER .data;' >plugs.ld
link libone.so -shared one.o -T plugs.ld
link libtwo.so -shared two.o -T plugs.ld
link main main.o libone.so libtwo.so
run ./main

# -Ur defines them in an object, which then sees only its own part.
link_raw whole.o -Ur two.o
objcopy --localize-symbol=__start_plugs whole.o
link main main.o one.o whole.o
run ./main

# A program looks them up, and a library exports the same names.
compile lookup.c <<'EOF'
#include <dlfcn.h>
static int entry __attribute__((used, section("plugs"))) = 3;
int one(void);
int main(void) { return one() != 1 || *(int *)dlsym(0, "__start_plugs") != 3; }
EOF
link libone.so -shared one.o
link lookup lookup.o libone.so -ldl
run ./lookup
