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
