// How Hexagon code is encoded. Instructions come in packets of one to four words. An operand's bits
// are scattered over its word, under a mask. A 32-bit operand takes two words: an extender with
// bits 31:6, then the instruction with bits 5:0, which are not scaled by the size of the access.
#pragma once

#include "base/bits.h"

enum { INSTRUCTION_SIZE = 4, PACKET_MAX_SIZE = 16, EXTENDED_BIT_COUNT = 6 };

enum operand_mask {
  MASK_EXTENDER = 0x0fff3fff,
  MASK_HALF = 0x00c03fff,
  MASK_MESSAGE21 = 0x0fff3fe0,
  MASK_MESSAGE25 = 0x0fff3fef,
  MASK_BRANCH22 = 0x01ff3ffe,
  MASK_BRANCH15 = 0x00df20fe,
  MASK_BRANCH13 = 0x00202ffe,
  MASK_BRANCH9 = 0x003000fe,
  MASK_BRANCH7 = 0x00001f18,
};

// A duplex is two half instructions in one word. It always ends its packet.
static inline bool word_is_duplex(uint32_t word) {
  return bits_of(word, 15, 14) == 0;
}

static inline bool word_ends_packet(uint32_t word) {
  return word_is_duplex(word) || bits_of(word, 15, 14) == 3;
}

// Puts the bits of `value`, lowest first, in the set bits of `mask`. It goes a run of bits at a
// time, so that a constant mask unrolls to a few shifts.
static ALWAYS_INLINE void deposit_operand(uint8_t *place, uint32_t mask, uint64_t value) {
  uint32_t word = read_le32(place) & ~mask;
#pragma GCC unroll 4
  while (mask) {
    unsigned start = (unsigned)__builtin_ctz(mask);
    uint32_t rest = mask & (mask + (1U << start));
    word |= (uint32_t)value << start & (mask ^ rest);
    value >>= __builtin_ctz(~(mask >> start));
    mask = rest;
  }
  write_le32(place, word);
}

// Each gives the mask of an operand that the opcode alone locates, or zero if the word has none.
uint32_t hexagon_extended_mask(uint32_t word);   // Bits 5:0 of an extended operand.
uint32_t hexagon_short_mask(uint32_t word);      // A signed 16-bit operand.
uint32_t hexagon_small_data_mask(uint32_t word); // An offset from gp.

// Where the packet starts and ends that holds the word at `offset` of a section.
uint64_t hexagon_packet_start(const uint8_t *bytes, uint64_t offset);
uint64_t hexagon_packet_end(const uint8_t *bytes, uint64_t size, uint64_t offset);

// Writes code that begins with an extender and its instruction, and gives those `operand`.
void hexagon_write_extended(uint8_t *bytes, const uint32_t *words, size_t size, uint32_t low_mask,
                            uint64_t operand);

void hexagon_fill_no_ops(uint8_t *bytes, size_t size);
