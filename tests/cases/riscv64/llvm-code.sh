# LLVM's output, whose exception tables and debug information lean on ULEB128 and label differences.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
cat >main.cc <<'END'
extern "C" int puts(const char *);
struct noisy { ~noisy() { puts("unwound"); } };
__attribute__((noinline)) void thrower(int n) { if (n) throw n; }
__attribute__((noinline)) void middle(int n) { noisy guard; puts("in"); thrower(0); thrower(n); }
int main(int count, char **) {
  try { middle(count); } catch (int) { puts("caught"); }
}
END
ccache clang-22 --target=riscv64-linux-gnu -O1 -g -fPIE -ffunction-sections -c main.cc
expect R_RISCV_SET_ULEB128 llvm-readelf-22 -r main.o
link_cxx main main.o -Wl,--gc-sections
expect_output $'in\nunwound\ncaught' ./main
expect 'No errors' llvm-dwarfdump-22 --verify main
last=$(($(symbol_address main _Z6middlei) + $(symbol_size main _Z6middlei) - 2))
expect 'main\.cc:4:' llvm-symbolizer-22 -e main "$last"
expect "FDE.*\.\.\.0*$(printf %x $((last + 2)))$" llvm-dwarfdump-22 --eh-frame main

# The types for tables of offsets.
llvm_assemble table.s <<'END'
  .section .rodata
  .balign 4
  .globl to_function, to_slot
to_function: .reloc ., R_RISCV_PLT32, puts; .word 0
to_slot: .reloc ., R_RISCV_GOT32_PCREL, text + 8; .word 0
END
compile user.c <<'END'
extern const int to_function, to_slot;
const char text[] = "hello";
int main(void) {
  const char *const *slot = (const void *)((const char *)&to_slot + to_slot - 8);
  int (*function)(const char *) = (void *)((const char *)&to_function + to_function);
  return function(*slot) < 0;
}
END
link user -pie user.o table.o
expect_output hello ./user
