# Thread-local sections are known by their flag. Zeroed ones never overlap, and take no address space.
compile variables.S <<'EOF'
.macro variable name
  .globl \name
  .type \name, %tls_object
  .balign 4
\name:
.endm
.section unusual_data, "awT", %progbits
variable initialised
  .long 7
.section unusual_zeros, "awT", %nobits
variable first
  .zero 0x100000
.section .tbss, "awT", %nobits
variable second
  .zero 0x100000
EOF
compile main.c <<'EOF'
#include <assert.h>
#include <string.h>
extern __thread int initialised, first[], second[];
int ordinary = 3;
int main(void) {
  memset(first, 1, 0x100000);
  for (int i = 0; i < 0x40000; i++)
    assert(second[i]++ == 0);
  assert(initialised == 7 && first[0] == 0x01010101 && ordinary == 3);
}
EOF
link main main.o variables.o -Wl,-z,relro
run ./main
read -r _ address _ size _ < <(segments main TLS)
expect_true "$size >= 0x200004 && $(symbol_address main ordinary) < $address + 0x100000"
read -r _ _ _ size _ < <(segments main GNU_RELRO)
expect_true "$size < 0x100000"
