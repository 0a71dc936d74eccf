# Under --as-needed only a strong reference keeps a library. Each soname is listed once.
shared_library libused.c <<<'int used(void) { return 0; }'
shared_library libidle.c <<<'int idle(void) { return 0; }'
shared_library libweak.c <<<'int optional(void) { return 0; }'
compile main.c -fPIC <<'EOF'
int used(void);
__attribute__((weak)) int optional(void);
int main(void) { return used() + (optional ? optional() : 0); }
EOF
link main main.o -Wl,--as-needed libidle.so libused.so libweak.so
run ./main
expect '^libused\.so libc\.so' needed_libraries main

cp libused.so copy.so
link main main.o -L. -Wl,--no-as-needed libidle.so libused.so -lused copy.so
expect '^libidle\.so libused\.so libc\.so' needed_libraries main

link main main.o libused.so -Wl,--as-needed libidle.so -Wl,--no-as-needed libidle.so
expect_count 1 'NEEDED.*libidle' readelf -d main

link main main.o -Wl,--as-needed,--push-state,--no-as-needed libidle.so -Wl,--pop-state \
  libweak.so libused.so
expect '^libidle\.so libused\.so libc\.so' needed_libraries main

# A weak reference passes over a library that is dropped, to one that is needed.
shared_library libboth.c <<<'int used(void) { return 0; } int optional(void) { return 0; }'
compile plain.c -fno-pie <<'EOF'
int used(void);
__attribute__((weak)) int optional(void);
int (*pointer)(void) = optional;
int main(void) { return used() + !pointer; }
EOF
link main -no-pie plain.o -Wl,--as-needed libweak.so libboth.so
run ./main
expect_no libweak needed_libraries main
