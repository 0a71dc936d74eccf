# The first copy of an inline function wins, be it in IR. Only the -O0 copy calls what is missing.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
inline='void missing(); using function = int (*)();
inline int pick() { static int calls; int n = 3; if (n + n != 6) missing(); return ++calls; }'
compile native.cc -O0 -fPIC <<<"$inline function other() { return pick; }"
# This member is wanted only by generated code, and by then the IR's unused copy of spare() is gone.
spare='inline int spare() { static int calls; return ++calls; }'
compile late.cc -O0 -fPIC <<<"$spare extern \"C\" __int128 __divti3(__int128, __int128) { return spare(); }"
archive liblate.a late.o
check() {
  ir main.cc -fno-inline <<EOF
$inline $spare
function other();
int unused() { return spare(); }
volatile __int128 one = 1;
int main() { return other() != pick || pick() + other()() != 3 || one / one != 1; }
EOF
  link main main.o ../native.o ../liblate.a
  run ./main
}
for_each_compiler check
