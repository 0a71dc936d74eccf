// Words that the linker adds to an area of small data, each with the address of a symbol plus an
// addend. Code loads one from the area's base register, as other code does from the GOT. PowerPC's
// embedded ABI has them, as @sdai16 and @sda2i16.
#pragma once

#include "synth/image.h"

struct tables;

struct small_slot {
  uint32_t area_id;    // The synthetic section.
  uint64_t symbol_key; // A global symbol's id, or a local one's file and index.
  int64_t addend;
  struct reloc_site first_use;
  uint32_t number; // In its area, whose words are in the order of their first use.
};

typedef VEC(struct small_slot) small_slot_vec;

// The result is sorted by the first three fields.
small_slot_vec small_slots_plan(const struct env *env, const struct image *image);

// The address of the word that a relocation asks for, less the addend, which the caller will add.
uint64_t small_slots_subject(const struct tables *tables, uint32_t file_id,
                             const struct elf_reloc *reloc);
