// On some machines the assembler writes the longest form of each sequence, keeps a relocation for
// every distance, and leaves it to the linker to take bytes out. The target lists the sites and
// their shorter forms, once. The core chooses among them as the layout settles, and moves all that
// follows.
#pragma once

#include "base/vec.h"
#include "elf/records.h"
#include "target/reloc.h"

// Offsets in code that shrinks are kept in 32 bits, and padding may also grow.
#define SHRINK_SIZE_LIMIT (UINT64_C(1) << 30)
#define SHRINK_REFUSAL                                                                             \
  "asks for padding that is not within an executable section of less than 1 GiB; check the "       \
  "assembly"

// Whether the next relocation is a marker at the same place, with which the assembler allows the
// instructions of this one to be changed or removed.
static inline bool reloc_is_marked(const struct elf_reloc *relocs, size_t count, size_t index,
                                   uint32_t marker_type) {
  return index + 1 < count && relocs[index + 1].type == marker_type &&
         relocs[index + 1].offset == relocs[index].offset;
}

// What may replace a site, if its subject plus its addend, less `base`, is in the range and
// aligned. The subject is a PLT entry, slots of the GOT, an offset from the thread pointer or the
// symbol's value, as the relocation's action says.
struct shrink_form {
  struct reloc_range range;
  uint8_t base; // BASE_ZERO, BASE_PC or BASE_SMALL_DATA.
  uint8_t alignment;
  uint8_t size;  // At most 4.
  uint32_t code; // Little-endian.
  uint32_t type; // What the relocation becomes. It keeps its action.
};

// Bytes that start at a relocation's place, and lie within the section.
struct shrink_site {
  uint32_t reloc_number;
  uint32_t size;                   // Not zero.
  const struct shrink_form *forms; // The shortest first.
  uint32_t operands;               // Bits that are added to the form's code.
  uint8_t form_count;
  // A site without forms is padding, which is made to end at this alignment.
  uint8_t align_log2;
  // Other instructions may use the site's result for addresses this far below and above its own. A
  // form that removes it in favour of a base register must reach them all.
  uint16_t reach_below, reach_above;
  bool may_serve_other_sections; // Their instructions may use it for any later byte of its symbol.
  // If not zero, how many relocations later comes one on the site's second instruction. A short
  // form has no use for it.
  uint8_t partner_distance;
  uint32_t padding_limit; // If not zero, padding that would be longer than this is left out.
};

typedef VEC(struct shrink_site) shrink_site_vec;

// One live section of code, after the scan.
struct shrink_job {
  const uint8_t *bytes;
  uint64_t size;
  const struct elf_reloc *relocs;
  const uint8_t *actions;
  size_t reloc_count;
  const struct elf_symbol *symbols; // Those of its object.
  uint32_t object_flags;            // Its object's e_flags.
  bool relaxes;                     // Padding must be cut to size even if this is false.
  bool relaxes_small_data;          // Whether forms may count from BASE_SMALL_DATA.
  bool makes_gnu_image;             // Whether `sweep` will choose among them.
};

struct sweep_job;

struct shrink_abi {
  // Appends the places from which bytes may be taken.
  void (*find_sites)(const struct shrink_job *job, shrink_site_vec *sites);
  // Optional. Chooses forms as GNU ld does: see sweep.h.
  void (*sweep)(const struct sweep_job *job);
  bool (*needs_code)(uint32_t type); // Whether a relocation works in full only in loaded code.
  uint32_t marker_type;              // The relocation that allows an instruction to shrink.
  uint32_t padding_type;             // The one whose addend is a number of bytes of padding.
  uint8_t step_log2;                 // Code moves by multiples of this.
};
