#include "arch/hexagon/code.h"

enum { NO_OP_PACKET = 0x7f00c000 };

// The top byte of a duplex is no opcode, so this gives one that has no operand.
static unsigned opcode_of(uint32_t word) {
  return word_is_duplex(word) ? 0 : word >> 24;
}

uint32_t hexagon_extended_mask(uint32_t word) {
  if (word_is_duplex(word))
    return 0x03f00000;
  // clang-format off
  switch (opcode_of(word)) {
  case 0x41: case 0x43: case 0x45: case 0x47: // Conditional loads.
  case 0x49: case 0x4b: case 0x4d: case 0x4f: // Absolute loads.
  case 0x73 ... 0x76: case 0x78: case 0x7a: case 0x7b: case 0x7e: // Moves, compares and logic.
  case 0x90 ... 0x97:                         // Loads from a base register.
  case 0xb0 ... 0xbf:                         // add.
  case 0xda: case 0xdd: case 0xe0 ... 0xe2:   // Narrow compares, multiplies and accumulations.
    return 0x000007e0;
  case 0x7c:                                  // combine, with either operand extended.
    return word & 1U << 23 ? 0x001f2000 : 0x000007e0;
  case 0x3c: case 0x3d:                       // Stores of a constant.
  case 0x48: case 0x4a: case 0x4c: case 0x4e: // Absolute stores.
  case 0xa1: case 0xa3: case 0xa5: case 0xa7: case 0xab: case 0xad: // Other stores.
    return 0x0000003f;
  case 0x3e: case 0x3f: case 0x6a:            // Operations on memory, and add(pc, ...).
    return 0x00001f80;
  case 0x40: case 0x42: case 0x44: case 0x46: // Conditional stores.
    return 0x000020f8;
  case 0x38: case 0x39:                       // Conditional stores of a constant.
    return 0x0000201f;
  case 0x9a ... 0x9d:                         // Loads that set or scale a register.
    return 0x00000f60;
  case 0x9f:                                  // Conditional absolute loads.
    return 0x001f0100;
  case 0xaf:                                  // Conditional absolute stores.
    return 0x00030078;
  case 0xd7: case 0xd8: case 0xdb: case 0xdf: // Compound additions and multiplies.
    return 0x006020e0;
  case 0xde:                                  // Compound shifts.
    return 0x002020e8;
  default:
    return 0;
  }
  // clang-format on
}

uint32_t hexagon_short_mask(uint32_t word) {
  enum { MOVE = 0x78, ADD_CLASS = 0xb };
  if (opcode_of(word) == MOVE)
    return 0x00df3fe0;
  return opcode_of(word) >> 4 == ADD_CLASS ? 0x0fe03fe0 : 0;
}

uint32_t hexagon_small_data_mask(uint32_t word) {
  enum { STORE = 0x48, LOAD = 0x49, OFFSET_BITS = 0x06 };
  unsigned opcode = opcode_of(word) & ~OFFSET_BITS;
  if (opcode == LOAD)
    return 0x061f3fe0;
  return opcode == STORE ? 0x061f20ff : 0;
}

uint64_t hexagon_packet_start(const uint8_t *bytes, uint64_t offset) {
  uint64_t start = offset;
  while (start >= INSTRUCTION_SIZE && offset - start + INSTRUCTION_SIZE < PACKET_MAX_SIZE &&
         !word_ends_packet(read_le32(bytes + start - INSTRUCTION_SIZE)))
    start -= INSTRUCTION_SIZE;
  return start;
}

uint64_t hexagon_packet_end(const uint8_t *bytes, uint64_t size, uint64_t offset) {
  uint64_t end = offset + INSTRUCTION_SIZE;
  while (range_fits(end, INSTRUCTION_SIZE, size) && end - offset < PACKET_MAX_SIZE &&
         !word_ends_packet(read_le32(bytes + end - INSTRUCTION_SIZE)))
    end += INSTRUCTION_SIZE;
  return end;
}

void hexagon_write_extended(uint8_t *bytes, const uint32_t *words, size_t size, uint32_t low_mask,
                            uint64_t operand) {
  memcpy(bytes, words, size);
  deposit_operand(bytes, MASK_EXTENDER, operand >> EXTENDED_BIT_COUNT);
  deposit_operand(bytes + INSTRUCTION_SIZE, low_mask, bits_of(operand, EXTENDED_BIT_COUNT - 1, 0));
}

// A zero word would load through r0. Padding ends where code starts, so the odd bytes come first.
void hexagon_fill_no_ops(uint8_t *bytes, size_t size) {
  memset(bytes, 0, size % INSTRUCTION_SIZE);
  for (size_t at = size % INSTRUCTION_SIZE; at < size; at += INSTRUCTION_SIZE)
    write_le32(bytes + at, NO_OP_PACKET);
}
