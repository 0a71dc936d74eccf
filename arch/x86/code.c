#include "arch/x86/code.h"

enum { LONGEST_NO_OP = 10 };

// Row n is n + 1 bytes long. Those that look shorter end in a displacement of zero.
static const uint8_t no_ops[LONGEST_NO_OP][LONGEST_NO_OP] = {
    {0x90},                         // nop
    {0x66, 0x90},                   // xchg %ax, %ax
    {0x0f, 0x1f, 0x00},             // nopl (%rax)
    {0x0f, 0x1f, 0x40},             // nopl 0(%rax)
    {0x0f, 0x1f, 0x44},             // nopl 0(%rax,%rax)
    {0x66, 0x0f, 0x1f, 0x44},       // nopw 0(%rax,%rax)
    {0x0f, 0x1f, 0x80},             // nopl 0L(%rax)
    {0x0f, 0x1f, 0x84},             // nopl 0L(%rax,%rax)
    {0x66, 0x0f, 0x1f, 0x84},       // nopw 0L(%rax,%rax)
    {0x66, 0x2e, 0x0f, 0x1f, 0x84}, // cs nopw 0L(%rax,%rax)
};

static ALWAYS_INLINE void fill(uint8_t *bytes, size_t size, size_t longest) {
  for (; size > longest; size -= longest)
    bytes = mempcpy(bytes, no_ops[longest - 1], longest);
  if (size)
    memcpy(bytes, no_ops[size - 1], size);
}

void x86_fill_long_no_ops(uint8_t *bytes, size_t size) {
  fill(bytes, size, LONGEST_NO_OP);
}

void x86_fill_short_no_ops(uint8_t *bytes, size_t size) {
  fill(bytes, size, 2);
}
