// The instructions that the linker reads or writes. Each is a little-endian word, or half of one
// with the C extension.
#pragma once

#include "base/bits.h"

enum { INSTRUCTION_SIZE = 4, COMPRESSED_SIZE = 2 };

enum { ZERO = 0, RA = 1, SP = 2, GP = 3, TP = 4, T0 = 5, T1 = 6, T2 = 7, T3 = 28 };

// Instruction encodings, with every operand zero.
#define CODE_ADDI 0x00000013U
#define CODE_AUIPC 0x00000017U
#define CODE_FLOAT_LOAD 0x00000007U
#define CODE_JAL 0x0000006fU
#define CODE_JALR 0x00000067U
#define CODE_LD 0x00003003U
#define CODE_LPAD CODE_AUIPC // Into x0, so it does nothing without Zicfilp.
#define CODE_LUI 0x00000037U
#define CODE_LW 0x00002003U
#define CODE_NOP CODE_ADDI
#define CODE_SRLI 0x00005013U
#define CODE_SUB 0x40000033U
#define CODE_C_J 0xa001U
#define CODE_C_JAL 0x2001U // Only on RV32.
#define CODE_C_LI 0x4001U
#define CODE_C_LUI 0x6001U
#define CODE_C_NOP 0x0001U

static inline uint32_t code_opcode(uint32_t code) {
  return bits_of(code, 6, 0);
}

// The register that an instruction writes.
static inline uint32_t code_result(uint32_t code) {
  return bits_of(code, 11, 7);
}

// Its first operand, or the base of its address.
static inline uint32_t code_base(uint32_t code) {
  return bits_of(code, 19, 15);
}

static inline uint32_t code_registers(uint32_t result, uint32_t base) {
  return base << 15 | result << 7;
}

static inline uint32_t code_with_base(uint32_t code, uint32_t base) {
  return (code & ~code_registers(0, 31)) | code_registers(0, base);
}

static inline uint32_t code_load_word(unsigned word_size) {
  return word_size == 8 ? CODE_LD : CODE_LW;
}

// A LUI into the register that `code` writes.
static inline uint32_t code_as_lui(uint32_t code) {
  return CODE_LUI | code_registers(code_result(code), 0);
}

// The low 12 bits are signed, so the upper part is rounded to the nearest.
static inline uint64_t upper_part(uint64_t value) {
  return (value + 0x800) & ~UINT64_C(0xfff);
}

static inline uint32_t code_with_upper(uint32_t code, uint64_t value) {
  return (code & 0xfff) | (uint32_t)upper_part(value);
}

// For the I format: loads, jumps and arithmetic.
static inline uint32_t code_with_low_i(uint32_t code, uint64_t value) {
  return (code & 0xfffff) | (uint32_t)value << 20;
}

// For the S format: stores.
static inline uint32_t code_with_low_s(uint32_t code, uint64_t value) {
  return (code & 0x01fff07f) | bits_of(value, 11, 5) << 25 | bits_of(value, 4, 0) << 7;
}
