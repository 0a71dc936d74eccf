# Code generation calls routines that the IR never named: a native member, and one that is IR.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
compile divide.c <<'EOF'
int note(void);
__int128 __divti3(__int128 a, __int128 b) { return note(); }
EOF
check() {
  ir main.c <<'EOF'
volatile __int128 a = 6, b = 3;
int note(void) { return 40; }
int main(void) { return (int)(a / b + a % (b + 1)) - 42; }
EOF
  ir modulo.c <<<'__int128 __modti3(__int128 a, __int128 b) { return 2; }'
  ar rcS libsupport.a ../divide.o modulo.o
  link main main.o libsupport.a
  run ./main
}
for_each_compiler check
