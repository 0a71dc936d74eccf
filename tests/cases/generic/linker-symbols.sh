# The symbols that the linker defines bracket what they should, and yield to a program's own.
# The array is empty unless the start file has one, as RISC-V's does to set the global pointer.
preinit_size=$(objdump -h "$(cc -print-file-name=crt1.o)" | awk '$2 == ".preinit_array" { print $3 }')
compile main.c -DPREINIT_SIZE="0x${preinit_size:-0}" <<'EOF'
#include <assert.h>
#include <string.h>
extern char __ehdr_start[], __executable_start[], _etext[], etext[], _edata[], edata[];
extern char __bss_start[], _end[], __init_array_start[], __init_array_end[];
extern char __preinit_array_start[], __preinit_array_end[];
int end = 42, initialised[8] = {1}, zeroed[64];
__attribute__((constructor)) static void constructor(void) {}
static unsigned long at(const void *volatile pointer) { return (unsigned long)pointer; }
int main(void) {
  assert(memcmp(__ehdr_start, "\177ELF", 4) == 0);
  assert(at(__executable_start) == at(__ehdr_start));
  assert(at(__ehdr_start) < at(main) && at(main) < at(_etext) && at(etext) == at(_etext));
  assert(at(initialised + 8) <= at(_edata) && at(edata) == at(_edata));
  assert(at(_edata) <= at(__bss_start) && at(__bss_start) <= at(zeroed));
  assert(at(zeroed + 64) <= at(_end));
  assert(at(__init_array_start) < at(__init_array_end));
  assert(at(__preinit_array_end) - at(__preinit_array_start) == PREINIT_SIZE);
  assert(end == 42);
}
EOF
for kind in $(output_kinds); do
  link main "$kind" main.o
  run ./main
done
