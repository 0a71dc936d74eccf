# The level of code generation, and taking back the promise that the whole program is visible.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
bitcode main.cc -fno-rtti -fwhole-program-vtables <<'EOF'
struct base { virtual int f(); };
int base::f() { return 0; }
base one, *volatile pointer = &one;
int main() { return pointer->f(); }
EOF
link_lld main main.o -Wl,--lto-whole-program-visibility,--lto-CGO2
run ./main
expect_no 'call +\*|jmp +\*' objdump --disassemble=main main
link_lld main main.o -Wl,--lto-whole-program-visibility,--no-lto-whole-program-visibility \
  -Wl,--lto-CGO3,-plugin-opt=O3
run ./main
expect 'call +\*|jmp +\*' objdump --disassemble=main main

refused link_raw bad -shared main.o --lto-O1 --lto-CGO0
expect_message '--lto-CGO0: .* which is O1; drop the option, or add --lto-O0'
compile start.s <"$TOP/tests/support/exit.s"
link_raw native start.o --lto-CGO0
