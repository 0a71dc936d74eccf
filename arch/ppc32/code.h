// Writes the instructions of PPC32, in the byte order of the file.
#pragma once

#include "arch/ppc/code.h"

enum { THREAD_POINTER = 2, SMALL_CONSTANTS_POINTER = 2, SMALL_DATA_POINTER = 13 };

#define BASE_REGISTER_MASK UINT32_C(0x001f0000)

// Where an instruction's 16-bit immediate lies in it, and so where a relocation for that points.
static inline unsigned immediate_offset(struct elf_format format) {
  return format.is_big_endian ? 2 : 0;
}

static inline void store_under_mask(struct elf_format format, uint8_t *code, uint32_t mask,
                                    uint64_t value) {
  elf_write32(format, code, (elf_read32(format, code) & ~mask) | (value & mask));
}

// The emitters write at one of these, and advance it.
struct code_cursor {
  struct placed_bytes place;
  struct elf_format format;
};

static inline void emit(struct code_cursor *at, uint32_t instruction) {
  elf_write32(at->format, at->place.bytes, instruction);
  at->place = placed_at(at->place, INSTRUCTION_SIZE);
}

enum { FIND_SELF_SIZE = 16 };

// Puts a nearby address in a register, using r0, and returns that address.
static inline uint64_t emit_find_self(struct code_cursor *at, unsigned result) {
  emit(at, 0x7c0802a6); // mflr r0
  emit(at, 0x429f0005); // bcl 20,31,.+4, which the predictor of returns knows is no call
  uint64_t addr = at->place.addr;
  emit(at, 0x7c0802a6 | result << 21); // mflr result
  emit(at, 0x7c0803a6);                // mtlr r0
  return addr;
}

enum { JUMP_SIZE = 16 };

// Jumps to `addr` with OPCODE_ADDI, or to the address stored there with OPCODE_LWZ. The
// destination stays in `scratch`. Position-independent code is FIND_SELF_SIZE longer.
static inline void emit_jump(struct code_cursor *at, enum opcode opcode, unsigned scratch,
                             uint64_t addr, bool is_pic) {
  uint64_t distance = is_pic ? addr - emit_find_self(at, scratch) : addr;
  emit(at, add_high(scratch, is_pic ? scratch : R0, distance));
  emit(at, with_immediate(opcode, scratch, scratch, distance));
  emit(at, move_to_counter(scratch));
  emit(at, BRANCH_TO_COUNTER);
}
