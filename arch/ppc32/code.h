// Writes the instructions of PPC32, which are big-endian.
#pragma once

#include "arch/ppc/code.h"

enum { THREAD_POINTER = 2 };

// The emitters write at `at` and advance it.
static inline void emit(struct placed_bytes *at, uint32_t instruction) {
  write_be32(at->bytes, instruction);
  *at = placed_at(*at, INSTRUCTION_SIZE);
}

enum { FIND_SELF_SIZE = 16 };

// Puts a nearby address in a register, using r0, and returns that address.
static inline uint64_t emit_find_self(struct placed_bytes *at, unsigned result) {
  emit(at, 0x7c0802a6); // mflr r0
  emit(at, 0x429f0005); // bcl 20,31,.+4, which the predictor of returns knows is no call
  uint64_t addr = at->addr;
  emit(at, 0x7c0802a6 | result << 21); // mflr result
  emit(at, 0x7c0803a6);                // mtlr r0
  return addr;
}

enum { JUMP_SIZE = 16 };

// Jumps to `addr` with OPCODE_ADDI, or to the address stored there with OPCODE_LWZ. The
// destination stays in `scratch`. Position-independent code is FIND_SELF_SIZE longer.
static inline void emit_jump(struct placed_bytes *at, enum opcode opcode, unsigned scratch,
                             uint64_t addr, bool is_pic) {
  uint64_t distance = is_pic ? addr - emit_find_self(at, scratch) : addr;
  emit(at, add_high(scratch, is_pic ? scratch : R0, distance));
  emit(at, with_immediate(opcode, scratch, scratch, distance));
  emit(at, move_to_counter(scratch));
  emit(at, BRANCH_TO_COUNTER);
}
