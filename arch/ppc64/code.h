// The instructions that only PPC64LE has. A prefixed instruction of Power10 is two little-endian
// words: the prefix, then one that looks like an ordinary instruction.
#pragma once

#include "arch/ppc/code.h"

enum { STACK_POINTER = 1, TOC_POINTER = 2, THREAD_POINTER = 13 };

// The last two bits of a DS-form instruction choose among those with its opcode.
enum {
  OPCODE_PREFIX = 1,
  OPCODE_LFS = 48,
  OPCODE_LFD = 50,
  OPCODE_STFD = 54,
  OPCODE_PLD = 57, // After a prefix.
  OPCODE_LD = 58,  // Also ldu and lwa.
  OPCODE_STD = 62, // Also stdu and stq.
};

#define SAVE_TOC UINT32_C(0xf8410018)    // std r2,24(r1)
#define RESTORE_TOC UINT32_C(0xe8410018) // ld r2,24(r1)
#define RETURN UINT32_C(0x4e800020)      // blr

// Prefixes, without their part of the displacement. The first keeps the meaning of the opcode that
// follows it, and the second gives it another.
#define PREFIX_SAME_OPCODE UINT32_C(0x06000000)
#define PREFIX_NEW_OPCODE UINT32_C(0x04000000)
#define PREFIX_FROM_PC UINT32_C(0x00100000)
#define PREFIX_DISPLACEMENT_MASK UINT32_C(0x0003ffff)

enum { PREFIXED_SIZE = 8 };

static inline bool is_ld(uint32_t instruction) {
  return opcode_of(instruction) == OPCODE_LD && (instruction & 3) == 0;
}

// Whether the displacement counts in 16 bytes, as in lq, lxv, stxv, lxvp and stxvp.
static inline bool is_dq_form(uint32_t instruction) {
  unsigned opcode = opcode_of(instruction);
  return opcode == 6 || opcode == 56 || (opcode == 61 && (instruction & 3) == 1);
}

// Whether `value` is the sum of an addis's part and a displacement.
static inline bool fits_two_halves(uint64_t value) {
  return fits_signed(value + 0x8000, 32);
}

static inline bool is_prefixed_from_pc(const uint8_t *code, uint32_t prefix, unsigned opcode) {
  return (read_le32(code) & ~PREFIX_DISPLACEMENT_MASK) == (prefix | PREFIX_FROM_PC) &&
         opcode_of(read_le32(code + 4)) == opcode;
}

static inline void write_prefixed(uint8_t *code, uint32_t prefix, unsigned opcode, unsigned result,
                                  unsigned base, uint64_t value) {
  write_le32(code, prefix | (value >> 16 & PREFIX_DISPLACEMENT_MASK));
  write_le32(code + 4, with_immediate(opcode, result, base, value));
}

// The emitters write at `at` and advance it.

// Puts a nearby address in a register, using r0, and returns that address.
static inline uint64_t emit_own_address(struct placed_bytes *at, unsigned result) {
  emit_le32(at, 0x7c0802a6); // mflr r0
  emit_le32(at, 0x429f0005); // bcl 20,31,.+4, which the predictor of returns knows is no call
  uint64_t addr = at->addr;
  emit_le32(at, 0x7c0802a6 | result << 21); // mflr result
  emit_le32(at, 0x7c0803a6);                // mtlr r0
  return addr;
}

// Sets `result` to `base` plus `offset` with OPCODE_ADDI, or to the word there with OPCODE_LD.
static inline void emit_from_base(struct placed_bytes *at, unsigned opcode, unsigned result,
                                  unsigned base, uint64_t offset) {
  emit_le32(at, add_high(result, base, offset));
  emit_le32(at, with_immediate(opcode, result, result, offset));
}

// Sets r12 to `addr` with OPCODE_ADDI, or to the word there with OPCODE_PLD.
static inline void emit_from_pc(struct placed_bytes *at, unsigned opcode, uint64_t addr) {
  uint32_t prefix = opcode == OPCODE_ADDI ? PREFIX_SAME_OPCODE : PREFIX_NEW_OPCODE;
  write_prefixed(at->bytes, prefix | PREFIX_FROM_PC, opcode, R12, R0, addr - at->addr);
  *at = placed_at(*at, PREFIXED_SIZE);
}

// A global entry point expects its own address in r12.
static inline void emit_jump_to_r12(struct placed_bytes *at) {
  emit_le32(at, move_to_counter(R12));
  emit_le32(at, BRANCH_TO_COUNTER);
}

static inline void emit_branch(struct placed_bytes *at, uint64_t destination) {
  emit_le32(at, BRANCH | ((destination - at->addr) & BRANCH24_MASK));
}
