# The strictest visibility in any object applies, even that of a reference.
compile define.c -fPIC <<'EOF'
int open_name = 1, hidden_name = 2, protected_name = 3;
__attribute__((visibility("internal"))) int internal_name = 4;
EOF
compile refer.c -fPIC <<'EOF'
extern int hidden_name __attribute__((visibility("hidden")));
extern int protected_name __attribute__((visibility("protected")));
int sum(void) { return hidden_name + protected_name; }
EOF
link libv.so -shared define.o refer.o
expect 'GLOBAL +DEFAULT .* open_name$' readelf --dyn-syms libv.so
expect 'GLOBAL +PROTECTED .* protected_name$' readelf --dyn-syms libv.so
expect_no 'hidden_name|internal_name' readelf --dyn-syms libv.so

# A hidden symbol stays in, although a library asks for it.
shared_library libasks.c <<'EOF'
extern int hidden_name __attribute__((weak));
int found(void) { return &hidden_name != 0; }
EOF
compile main.c <<<'int found(void), sum(void); int main(void) { return found() || sum() != 5; }'
link main main.o refer.o define.o libasks.so -rdynamic
run ./main
expect_no hidden_name readelf --dyn-syms main
