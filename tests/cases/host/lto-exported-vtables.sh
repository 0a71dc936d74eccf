# A class that a library derives from keeps its virtual calls, though the program is said to be whole.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
class='struct base { virtual int f(); };'
compile lib.cc -fPIC -fno-rtti <<EOF
$class
struct derived : base { int f() { return 0; } } one;
base two;
base *make() { return &one; }
EOF
link lib.so -shared lib.o
bitcode main.cc -fno-rtti -fwhole-program-vtables <<EOF
$class
int base::f() { return 1; }
base *make();
int main() { return make()->f(); }
EOF
link_lld main main.o ./lib.so -Wl,--lto-whole-program-visibility
run ./main
