// The few z/Architecture instructions that the linker reads or writes.
#pragma once

#include "base/bits.h"

// An instruction's first halfword, less the register or the condition in its bits 7 to 4. Its
// immediate or its address follows.
enum opcode {
  OPCODE_LARL = 0xc000,  // Computes an address from the place.
  OPCODE_LGFI = 0xc001,  // Loads a signed immediate of 32 bits.
  OPCODE_BRCL = 0xc004,  // Jumps.
  OPCODE_BRASL = 0xc005, // Calls.
  OPCODE_LGRL = 0xc408,  // Loads 8 bytes at a distance from the place.
  OPCODE_BRAS = 0xa705,  // Calls, within 64 KiB.
  OPCODE_LGHI = 0xa709,  // Loads a signed immediate of 16 bits.
};

// The first bytes of the calls that take their destination from a register.
enum { BYTE_BASR = 0x0d, BYTE_BAS = 0x4d };

// Each byte of the no-op `nopr %r7`, so a run of any even length does nothing.
enum { NO_OP_BYTE = 0x07 };

// A relocated field lies this far into its instruction, so an addend from the place includes that.
enum { FIELD_OFFSET = 2, LONG_SIZE = 6 };

enum { GOT_REGISTER = 12, RETURN_REGISTER = 14, CONDITION_ALWAYS = 15 };

static inline enum opcode code_opcode(const uint8_t *code) {
  return read_be16(code) & 0xff0f;
}

static inline unsigned code_register(const uint8_t *code) {
  return code[1] >> 4;
}

// Keeps the instruction's register.
static inline void code_set_opcode(uint8_t *code, enum opcode opcode) {
  write_be16(code, opcode | code_register(code) << 4);
}

// The top two bits of an instruction give its length.
static inline unsigned code_size(const uint8_t *code) {
  return code[0] < 0x40 ? 2 : code[0] < 0xc0 ? 4 : LONG_SIZE;
}

// lg %r, D(%index, %base), of which all LONG_SIZE bytes must exist.
static inline bool code_is_lg(const uint8_t *code) {
  return code[0] == 0xe3 && code[5] == 0x04;
}

static inline unsigned code_index_register(const uint8_t *code) {
  return code[1] & 0xf;
}

static inline unsigned code_base_register(const uint8_t *code) {
  return code[2] >> 4;
}
