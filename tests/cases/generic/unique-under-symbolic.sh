# Libraries that are linked with -Bsymbolic share one instance of a GNU-unique variable. They keep it
# from the program, but cannot take the other libraries away from the program's.
# needs: glibc gcc
variable='int one = 1; __asm__(".type one, %gnu_unique_object");'
for name in first second; do
  shared_library lib$name.c -Wl,-Bsymbolic <<<"$variable int *$name(void) { return &one; }"
done
shared_library libplain.c <<<"$variable int *plain(void) { return &one; }"
compile main.c <<EOF
$variable
int *first(void), *second(void), *plain(void);
int main(void) { return first() != second() || first() == &one || plain() != &one; }
EOF
link main main.o libplain.so libfirst.so libsecond.so
run ./main

# Of a thread-local one, all the libraries share an instance, as with GNU ld and lld.
variable='__thread int own = 1; __asm__(".type own, %gnu_unique_object");'
shared_library libfirst.c -Wl,-Bsymbolic <<<"$variable int *first(void) { return &own; }"
shared_library libplain.c <<<"$variable int *plain(void) { return &own; }"
compile main.c <<<"$variable int *first(void), *plain(void); int main(void) { return first() != plain(); }"
link main main.o libplain.so libfirst.so
run ./main
