# C++ names may be spelt as GNU ld or as lld demangles them, and a misspelt one can be refused.
compile lib.cc -fPIC <<'EOF'
template <class> struct box {};
void gnu(box<box<int>>) {}
void llvm(box<box<box<int>>>) {}
void other() {}
EOF
script() { echo "{ global: extern \"C++\" { $1 }; local: *; };" >map; }
script '"gnu(box<box<int> >)"; "llvm(box<box<box<int>>>)";'
link_raw lib.so -shared lib.o --version-script=map --no-undefined-version
expect_equal "$(nm -DCj lib.so | cut -d '(' -f 1 | xargs)" 'gnu llvm'

script '"other(void)";'
refused link_raw bad.so -shared lib.o --version-script=map --no-undefined-version
expect_message 'to other\(void\), but it is not defined'
