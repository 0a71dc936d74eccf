# A program's copy of a unique variable is the one that all its references reach, even where a
# library has already bound the name to itself.
shared_library libunique.c -Wl,-Bsymbolic <<'END'
int counter = 1;
__asm__(".type counter, @gnu_unique_object");
int get(void) { return counter; }
END
compile main.c -fno-pic <<'END'
extern int counter;
int *volatile pointer = &counter;
int main(void) { return pointer != &counter; }
END
link main -no-pie main.o libunique.so
run ./main
expect 'GLOBAL .* counter$' readelf --dyn-syms main
