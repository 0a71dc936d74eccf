# A table of virtual functions in bitcode beats a later native copy, so LLVM sees every override.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
cat >classes.h <<'EOF'
struct base { virtual int f(); };
struct derived : base { int f() override { return 0; } };
base *make(), *make_natively();
EOF
flags=(-include classes.h -fno-rtti -fwhole-program-vtables)
bitcode main.cc "${flags[@]}" <<<'int main() { return make_natively()->f(); }'
bitcode classes.cc "${flags[@]}" <<'EOF'
int base::f() { return 1; }
derived one;
base other, *volatile both[] = {&one, &other};
base *make() { return both[0]; }
EOF
compile native.cc -include classes.h -fno-rtti <<'EOF'
derived another;
base *make_natively() { return make() ? &another : nullptr; }
EOF
link_lld main main.o classes.o native.o -Wl,--lto-whole-program-visibility
run ./main
