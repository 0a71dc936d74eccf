# A linked object brings in the libraries that it asks for, and their members may ask for more.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
# asking NAME.c [FLAG...] <<SOURCE: only clang records the pragma.
asking() { bitcode "$1" -fno-lto "${@:2}"; }
asking first.c <<<$'#pragma comment(lib, "libsecond.so")\nint g(void); int f(void) { return g(); }'
asking spare.c <<<$'#pragma comment(lib, "absent")\nint spare;'
archive libfirst.a first.o spare.o
shared_library libsecond.c <<<'int g(void) { return 0; }'
shared_library libidle.c <<<'int idle;'
asking main.c <<'EOF'
#pragma comment(lib, "first")
#pragma comment(lib, "idle")
#pragma comment(lib, "m") // A script.
volatile double zero;
int f(void);
int main(void) { return f() + (int)__builtin_sin(zero); }
EOF
link main main.o -L.
run ./main
expect_equal "$(needed_libraries main)" 'libc.so.6 libm.so.6 libsecond.so'
link_lld main main.o -L. -lidle
expect_count 1 'NEEDED.*libidle' readelf -d main
refused link bad main.o -L. -Wl,--no-dependent-libraries
expect_message 'undefined symbol: f$'

warned link main main.o spare.o -L.
expect_count 1 'spare\.o: cannot find the library absent' messages
refused link_lld bad main.o spare.o -L.
expect_message 'spare\.o: cannot find the library absent'

link_raw both.o -r main.o first.o -L.
link main both.o -L.
run ./main

bitcode main-ir.c -flto=thin <main.c
link_lld main main-ir.o -L.
run ./main
expect 'NEEDED.*libidle' readelf -d main

# A chain of archives is followed to its end, but only through the members that are linked.
for step in a:b b:e e:d; do
  asking "${step%:*}.c" <<EOF
#pragma comment(lib, "${step#*:}")
int ${step#*:}(void);
int ${step%:*}(void) { return ${step#*:}() + 1; }
EOF
  archive "lib${step%:*}.a" spare.o "${step%:*}.o"
done
shared_library libd.c <<<'int d(void) { return 4; }'
compile top.c <<<'int a(void); int main(void) { return a() != 7; }'
link top top.o -L. -la
run ./top
