# An undefined symbol is reported once, demangled, with the places that use it.
# needs: c++
compile main.cc <<'EOF'
int foo(int);
int other();
int main() { return foo(1) + other(); }
EOF
compile other.cc <<'EOF'
int foo(int);
int other() { return foo(2); }
EOF
refused link_cxx main main.o other.o
expect_message 'undefined symbol: foo\(int\)' 'main\.o.*\.text' 'other\.o.*\.text'
expect_count 1 'undefined symbol' messages

refused link_cxx main main.o other.o -Wl,--no-demangle
expect_message 'undefined symbol: _Z3fooi'
