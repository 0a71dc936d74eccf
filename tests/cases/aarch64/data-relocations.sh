# The types for tables of offsets, which only LLVM's assembler knows.
cat >table.s <<'END'
  .section .rodata
  .balign 4
  .globl to_function, to_slot
to_function: .reloc ., R_AARCH64_PLT32, puts; .word 0
to_slot: .reloc ., R_AARCH64_GOTPCREL32, text + 8; .word 0
  .section .note.GNU-stack, ""
END
llvm-mc-22 -triple aarch64-linux-gnu -filetype obj table.s -o table.o
compile main.c <<'END'
extern const int to_function, to_slot;
const char text[] = "hello";
int main(void) {
  const char *const *slot = (const void *)((const char *)&to_slot + to_slot - 8);
  int (*function)(const char *) = (void *)((const char *)&to_function + to_function);
  return function(*slot) < 0;
}
END
link main -pie main.o table.o
expect_output hello ./main
