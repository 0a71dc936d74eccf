# A GNU-unique variable has one instance, even if one of its libraries is linked with -Bsymbolic.
# needs: glibc gcc
variable='int one = 1; __asm__(".type one, %gnu_unique_object");'
shared_library libsymbolic.c -Wl,-Bsymbolic <<<"$variable int *first(void) { return &one; }"
shared_library libplain.c <<<"$variable int *second(void) { return &one; }"
compile main.c <<EOF
$variable
int *first(void), *second(void);
int main(void) { return first() != &one || second() != &one; }
EOF
link main main.o libplain.so libsymbolic.so
run ./main
