// VLE, the variable-length encoding of the e200 cores. An instruction has two bytes or four, and an
// immediate is often split, with its top bits where a register would be.
#pragma once

#include "arch/ppc32/code.h"

enum { SHF_VLE = 0x10000000 }; // SHF_PPC_VLE, and the same bit as PF_PPC_VLE.

enum { VLE_OPCODE_ADD16I = 7 };

enum {
  VLE_SHORT_NOP = 0x4400,          // se_nop
  VLE_NOP = 0x1800d000,            // e_nop
  VLE_LOAD_IMMEDIATE = 0x70000000, // e_li r0,0
};

enum { SPLIT16A_MASK = 0x001f07ff, SPLIT16D_MASK = 0x03e007ff, SPLIT20_MASK = 0x001f7fff };

static inline bool is_vle_load_immediate(uint32_t instruction) {
  return (instruction & 0xfc008000) == VLE_LOAD_IMMEDIATE;
}

static inline uint32_t split16a(uint64_t value) {
  return bits_of(value, 15, 11) << 16 | bits_of(value, 10, 0);
}

static inline uint32_t split16d(uint64_t value) {
  return bits_of(value, 15, 11) << 21 | bits_of(value, 10, 0);
}

static inline uint32_t split20(uint64_t value) {
  return bits_of(value, 19, 16) << 11 | split16a(value);
}
