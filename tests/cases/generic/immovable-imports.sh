# Non-PIC code cannot have an address of its own for an import that the library would keep for
# itself, or of which the linker cannot tell what to copy. The loader can still fill a pointer.
# needs: copy-relocations
compile table.S <<'EOF'
.data
.balign 8
.globl sizeless, absolute
.type sizeless, %object
sizeless: .long 42
.type absolute, %object
.size absolute, 4
.set absolute, 0x7000
.text
.balign 8
.globl untyped
.size untyped, 4
untyped: .long 42
EOF
shared_library lib.c table.o <<'EOF'
extern char untyped[];
__attribute__((visibility("protected"))) int guarded(void) { return 42; }
void *address_of_untyped(void) { return untyped; }
void *address_of_guarded(void) { return guarded; }
EOF
while read -r name reason; do
  compile direct.c -fno-pic <<<"extern char ${name}[]; char *volatile p; int main(void) { p = $name; }"
  # Code for some targets loads the address from a word, where the loader could put it.
  refused link direct -no-pie direct.o lib.so -Wl,-z,text
  expect_message "direct\.o.*'$name'.*$reason.*-fPIC" 'defined in lib\.so'
done <<'EOF'
sizeless how much to copy
untyped data or code
absolute is absolute
guarded protected function
EOF
link direct -no-pie direct.o lib.so -Wl,-z,text,--ignore-function-address-equality

compile main.c -fno-pic <<'EOF'
#include <assert.h>
extern char sizeless[], untyped[], absolute[];
int guarded(void);
void *address_of_untyped(void), *address_of_guarded(void);
void *pointers[] = {sizeless, untyped, guarded, absolute};
int main(void) {
  assert(guarded() == 42 && *(int *)pointers[0] == 42);
  assert(pointers[1] == address_of_untyped() && pointers[2] == address_of_guarded());
#ifdef __GLIBC__
  assert(pointers[3] == (void *)0x7000);
#endif
}
EOF
link main -no-pie main.o lib.so
run ./main
