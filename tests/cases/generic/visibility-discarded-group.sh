# A losing COMDAT copy still makes its symbol hidden.
# needs: c++
compile first.cc -fPIC <<<'inline int shared() { return 1; } int first() { return shared(); }'
compile second.cc -fPIC -fvisibility-inlines-hidden <<'EOF'
inline int shared() { return 1; }
int second() { return shared(); }
EOF
link liba.so -shared first.o
expect _Z6sharedv nm -D liba.so
link liba.so -shared first.o second.o
expect_no _Z6sharedv nm -D liba.so
