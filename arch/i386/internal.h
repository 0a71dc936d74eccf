// What the files of the i386 target share.
#pragma once

#include "arch/x86/code.h"

enum i386_reloc {
#define RELOC(name, number, ...) I386_##name = number,
#include "arch/i386/relocs.def"
#undef RELOC
};

// Whether the operand is a register plus 32 bits of displacement, with no index.
static inline bool modrm_is_based(uint8_t modrm) {
  return (modrm & 0xc0) == 0x80 && (modrm & 7) != 4;
}

// x@GOT is the slot's distance from the GOT, except in a memory operand with no register to add
// that to, where it is the slot's address.
static inline bool i386_names_slot_absolutely(const uint8_t *section, uint64_t offset) {
  if (offset < 2 || !modrm_is_displacement(section[offset - 1]))
    return false;
  // In x@GOT(%ebp,%index), that byte is a SIB byte, and the one before it the ModRM.
  bool has_index = (section[offset - 2] & 0xc7) == 0x84;
  return !has_index && section[offset - 2] != OPCODE_LEA;
}

// relax.c
void i386_refine(const struct refine_job *job);
void i386_rewrite(const struct apply_job *job, size_t index);

// tls.c
void i386_refine_tls(const struct refine_job *job, size_t index);
void i386_rewrite_tls(const struct apply_job *job, size_t index);
