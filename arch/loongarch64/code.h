// The instructions that the linker reads or writes. Each is a little-endian word.
#pragma once

#include "base/bits.h"

enum { INSTRUCTION_SIZE = 4, PAGE_BYTES = 4096 };

enum { ZERO = 0, RA = 1, TP = 2, A0 = 4, T0 = 12, T1 = 13, T2 = 14, T3 = 15 };

// Instruction encodings, with every operand zero.
enum {
  // These have a result and 20 bits.
  CODE_LU12I_W = 0x14000000,
  CODE_PCADDI = 0x18000000,
  CODE_PCALAU12I = 0x1a000000,
  CODE_PCADDU12I = 0x1c000000,
  CODE_PCADDU18I = 0x1e000000,
  // These have a result, a base and 12 bits.
  CODE_ADDI_D = 0x02c00000,
  CODE_NOP = 0x03400000,
  CODE_ORI = 0x03800000,
  CODE_LD_B = 0x28000000,
  CODE_LD_D = 0x28c00000,
  CODE_LD_BU = 0x2a000000,
  CODE_LD_WU = 0x2a800000,
  CODE_FLD_S = 0x2b000000,
  CODE_FLD_D = 0x2b800000,

  CODE_SUB_D = 0x00118000,
  CODE_SRLI_D = 0x00450000,
  CODE_JIRL = 0x4c000000,
  CODE_B = 0x50000000,
  CODE_BL = 0x54000000,
};

// The opcode of an instruction whose operand has 20 bits, 12 or 16.
static inline uint32_t code_opcode20(uint32_t code) {
  return code & 0xfe000000;
}

static inline uint32_t code_opcode12(uint32_t code) {
  return code & 0xffc00000;
}

static inline uint32_t code_opcode16(uint32_t code) {
  return code & 0xfc000000;
}

// The register that an instruction writes.
static inline uint32_t code_result(uint32_t code) {
  return bits_of(code, 4, 0);
}

// Its first operand, or the base of its address.
static inline uint32_t code_base(uint32_t code) {
  return bits_of(code, 9, 5);
}

static inline uint32_t code_registers(uint32_t result, uint32_t base) {
  return base << 5 | result;
}

// Replaces `count` bits, from bit `low` up, with the lowest of `value`.
static inline uint32_t code_with_bits(uint32_t code, unsigned low, unsigned count, uint64_t value) {
  uint32_t mask = ((1U << count) - 1) << low;
  return (code & ~mask) | ((uint32_t)(value << low) & mask);
}

static inline uint32_t code_with_base(uint32_t code, uint32_t base) {
  return code_with_bits(code, 5, 5, base);
}

static inline uint32_t code_with_20(uint32_t code, uint64_t value) {
  return code_with_bits(code, 5, 20, value);
}

static inline uint32_t code_with_12(uint32_t code, uint64_t value) {
  return code_with_bits(code, 10, 12, value);
}

static inline uint32_t code_with_16(uint32_t code, uint64_t value) {
  return code_with_bits(code, 10, 16, value);
}

// What the instruction before must supply, if the next adds the low 12 bits with their sign.
static inline uint64_t nearest_page(uint64_t value) {
  return align_down(value + PAGE_BYTES / 2, PAGE_BYTES);
}

// Whether the second instruction of a pair takes the first's result and replaces it, so that no
// other code can see that.
static inline bool code_pair_has_one_register(const uint8_t *pair) {
  uint32_t result = code_result(read_le32(pair)), second = read_le32(pair + INSTRUCTION_SIZE);
  return code_base(second) == result && code_result(second) == result;
}
