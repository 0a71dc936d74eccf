// ARM and Thumb instructions. A 32-bit Thumb instruction is two halfwords, and here, as in Arm's
// manual, the first is the upper half of the number.
#pragma once

#include "base/bits.h"

// How far past an instruction's address the program counter reads.
enum { ARM_PC_BIAS = 8, THUMB_PC_BIAS = 4 };
// Set in the address of Thumb code.
enum { THUMB_BIT = 1 };
enum { REGISTER_IP = 12, REGISTER_LR = 14, REGISTER_PC = 15 };

#define ARM_NOP 0xe1a00000U // mov r0, r0
#define ARM_BL 0xeb000000U
#define ARM_BLX 0xfa000000U
#define THUMB_NOP 0x46c0U // mov r8, r8
// Bits that tell the kinds of 32-bit Thumb branch apart.
#define THUMB_LINKS 0x4000U // BL or BLX.
#define THUMB_STAYS 0x1000U // BL rather than BLX; B rather than a conditional B.

// Code has the byte order of data, until --be8 reverses it. See big_endian.c.
#ifndef IS_BIG_ENDIAN
#define IS_BIG_ENDIAN 0
#endif

static inline uint16_t arm_read16(const uint8_t *bytes) {
  return IS_BIG_ENDIAN ? read_be16(bytes) : read_le16(bytes);
}

static inline uint32_t arm_read32(const uint8_t *bytes) {
  return IS_BIG_ENDIAN ? read_be32(bytes) : read_le32(bytes);
}

static inline void arm_write16(uint8_t *bytes, uint64_t value) {
  (IS_BIG_ENDIAN ? write_be16 : write_le16)(bytes, value);
}

static inline void arm_write32(uint8_t *bytes, uint64_t value) {
  (IS_BIG_ENDIAN ? write_be32 : write_le32)(bytes, value);
}

static inline uint32_t thumb_read(const uint8_t *bytes) {
  return (uint32_t)arm_read16(bytes) << 16 | arm_read16(bytes + 2);
}

static inline void thumb_write(uint8_t *bytes, uint32_t code) {
  arm_write16(bytes, code >> 16);
  arm_write16(bytes + 2, code);
}

static inline bool thumb_is_wide(uint16_t first_half) {
  return first_half >= 0xe800;
}

static inline bool arm_is_blx(uint32_t code) {
  return (code & 0xfe000000) == ARM_BLX;
}

static inline bool arm_is_call(uint32_t code) {
  return (code & 0xff000000) == ARM_BL || arm_is_blx(code);
}

static inline bool thumb_is_call(uint32_t code) {
  return (code & 0xf800c000) == 0xf000c000;
}

// B, BL and BLX keep bits 23 and 22 inverted unless the sign is set.
static inline int64_t thumb_branch24_offset(uint32_t code) {
  uint64_t sign = bits_of(code, 26, 26);
  return sign_extend(sign << 24 | (bits_of(~code, 13, 13) ^ sign) << 23 |
                         (bits_of(~code, 11, 11) ^ sign) << 22 | bits_of(code, 25, 16) << 12 |
                         bits_of(code, 10, 0) << 1,
                     25);
}

static inline uint32_t thumb_with_branch24(uint32_t code, uint64_t offset) {
  uint64_t sign = bits_of(offset, 24, 24);
  return (code & 0xf800d000) | sign << 26 | (bits_of(~offset, 23, 23) ^ sign) << 13 |
         (bits_of(~offset, 22, 22) ^ sign) << 11 | bits_of(offset, 21, 12) << 16 |
         bits_of(offset, 11, 1);
}

static inline int64_t thumb_branch19_offset(uint32_t code) {
  return sign_extend(bits_of(code, 26, 26) << 20 | bits_of(code, 11, 11) << 19 |
                         bits_of(code, 13, 13) << 18 | bits_of(code, 21, 16) << 12 |
                         bits_of(code, 10, 0) << 1,
                     21);
}

static inline uint32_t thumb_with_branch19(uint32_t code, uint64_t offset) {
  return (code & 0xfbc0d000) | bits_of(offset, 20, 20) << 26 | bits_of(offset, 19, 19) << 11 |
         bits_of(offset, 18, 18) << 13 | bits_of(offset, 17, 12) << 16 | bits_of(offset, 11, 1);
}

// The immediate of ADDW and SUBW, and the lower part of that of MOVW and MOVT.
static inline uint64_t thumb_immediate12(uint32_t code) {
  return bits_of(code, 26, 26) << 11 | bits_of(code, 14, 12) << 8 | bits_of(code, 7, 0);
}

static inline uint32_t thumb_with_immediate12(uint32_t code, uint64_t value) {
  return (code & 0xfbff8f00) | bits_of(value, 11, 11) << 26 | bits_of(value, 10, 8) << 12 |
         bits_of(value, 7, 0);
}

static inline uint32_t thumb_with_immediate16(uint32_t code, uint64_t value) {
  return thumb_with_immediate12(code & 0xfff0ffff, value) | bits_of(value, 15, 12) << 16;
}

// The operand of ARM's arithmetic for the byte at the even bit `shift` of `value`.
static inline uint32_t arm_rotated_byte(uint32_t value, unsigned shift) {
  return (32 - shift) / 2 % 16 << 8 | (value >> shift & 0xff);
}

// add result, base, #(the byte of `value` at bit `shift`)
static inline uint32_t arm_add(uint32_t result, uint32_t base, uint32_t value, unsigned shift) {
  return 0xe2800000 | base << 16 | result << 12 | arm_rotated_byte(value, shift);
}
