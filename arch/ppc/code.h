// The few instructions that the linker reads and writes on both PowerPC targets. Each is one word.
#pragma once

#include "target/target.h"

enum { INSTRUCTION_SIZE = 4 };

// As a base register, r0 stands for the number zero.
enum ppc_register { R0 = 0, R3 = 3, R11 = 11, R12 = 12 };

enum opcode { OPCODE_ADDI = 14, OPCODE_ADDIS = 15, OPCODE_INDEXED = 31, OPCODE_LWZ = 32 };

#define NOP UINT32_C(0x60000000)
#define BRANCH UINT32_C(0x48000000)
#define BRANCH_TO_COUNTER UINT32_C(0x4e800420) // bctr
#define BRANCH24_MASK UINT32_C(0x03fffffc)
#define BRANCH14_MASK UINT32_C(0x0000fffc)
#define LINK_BIT UINT32_C(1)

static inline unsigned opcode_of(uint32_t instruction) {
  return bits_of(instruction, 31, 26);
}

static inline unsigned result_register(uint32_t instruction) {
  return bits_of(instruction, 25, 21);
}

static inline unsigned base_register(uint32_t instruction) {
  return bits_of(instruction, 20, 16);
}

static inline unsigned index_register(uint32_t instruction) {
  return bits_of(instruction, 15, 11);
}

// ADDR16 allows a signed or an unsigned value, but most instructions extend their immediate one
// way. A value that fits only the other way would be loaded as another number.
static inline bool immediate_fits(uint32_t instruction, uint64_t value) {
  unsigned opcode = opcode_of(instruction);
  // mulli, subfic, cmpi, addic, addic., addi, and the loads and stores from lwz to stfdu.
  if (opcode == 7 || opcode == 8 || (opcode >= 11 && opcode <= OPCODE_ADDI) ||
      (opcode >= 32 && opcode <= 55))
    return fits_signed(value, 16);
  // ori, xori and andi., and their shifted forms. Assemblers let addis and cmpli take either kind.
  return opcode < 24 || opcode > 29 || !(value >> 16);
}

// The upper half that goes with a lower half which the processor will sign-extend.
static inline uint16_t high_adjusted(uint64_t value) {
  return (uint16_t)((value + 0x8000) >> 16);
}

// An instruction that takes the lower half of `value`.
static inline uint32_t with_immediate(unsigned opcode, unsigned result, unsigned base,
                                      uint64_t value) {
  return opcode << 26 | result << 21 | base << 16 | (uint16_t)value;
}

static inline uint32_t add_high(unsigned result, unsigned base, uint64_t value) {
  return with_immediate(OPCODE_ADDIS, result, base, high_adjusted(value));
}

static inline uint32_t add_registers(unsigned result, unsigned first, unsigned second) {
  return 0x7c000214 | result << 21 | first << 16 | second << 11;
}

static inline uint32_t move_to_counter(unsigned source) {
  return 0x7c0903a6 | source << 21;
}

// The opcode that takes a displacement where `instruction` takes the thread pointer, or zero.
static inline unsigned displacement_opcode(uint32_t instruction, unsigned thread_pointer) {
  enum { ADD = 266, LWZX = 23, LOAD_STORE_STEP = 32, LAST_LOAD_STORE = 727 /* stfdx */ };
  if (opcode_of(instruction) != OPCODE_INDEXED || index_register(instruction) != thread_pointer ||
      base_register(instruction) == R0 || (instruction & 1))
    return 0;
  unsigned extended = bits_of(instruction, 10, 1);
  if (extended == ADD)
    return OPCODE_ADDI;
  // Both forms number the loads and stores in one order. The odd ones update their base, and
  // number 14, lmw, has no indexed form.
  unsigned number = extended / LOAD_STORE_STEP;
  bool is_plain = extended % LOAD_STORE_STEP == LWZX && extended <= LAST_LOAD_STORE &&
                  number % 2 == 0 && number != 14;
  return is_plain ? OPCODE_LWZ + number : 0;
}
