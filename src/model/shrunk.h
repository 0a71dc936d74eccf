// A section of code from which linker relaxation deletes bytes. A site is a sequence of
// instructions, or padding, that may get shorter: see target/shrink.h. Every site ends a piece of
// the section's offset map, so while the layout settles the pieces move but stay the same.
#pragma once

#include "model/chunks.h"
#include "options/options.h"
#include "target/target.h"

struct cut {
  struct shrink_site site;
  uint8_t form; // An index into the site's forms, or their count for the code as it was.
  bool is_tp_offset;
  // The relocation's S + A is `distance` past this piece, or else past the value of `symbol_id`.
  const struct piece_home *home;
  struct piece_home whole_home; // For a symbol whose section has no pieces.
  uint64_t distance;
  uint32_t symbol_id;
  uint32_t lead; // From the start of its piece to the site.
};

struct shrunk_section {
  struct offset_map map;  // Before its first home is any padding that -r has added.
  const struct cut *cuts; // Cut n ends piece n.
  uint32_t cut_count;
  uint32_t section_id;
  bool has_changed;
  // Padding is cut to suit a section at `assumed_addr`. That is zero, and SUBALIGN cannot lower the
  // section's alignment, unless it `pads_in_place` as in GNU ld.
  bool pads_in_place;
  uint64_t assumed_addr;
};

static inline bool section_is_plain_code(const struct section *section) {
  return section->kind == SECTION_PLAIN && (section->flags & SHF_EXECINSTR) &&
         section_is_loaded(section) && section->data;
}

// Whether relaxation may delete bytes from the section. If so, and it is live, it gets a `struct
// shrunk_section`, even if nothing in it can get shorter.
static inline bool section_may_shrink(const struct env *env, const struct section *section) {
  return env->target->shrink && section_is_plain_code(section) && section->reloc_count &&
         section->size && section->size < SHRINK_SIZE_LIMIT && env->options->policy.edits_code;
}

// Whether the forms are chosen as GNU ld chooses them: see relax/sweeps.h.
static inline bool shrunk_is_swept(const struct env *env) {
  return env->options->policy.makes_gnu_image && env->target->shrink->sweep;
}

// NULL if the section's bytes all stay where they are.
static inline const struct shrunk_section *shrunk_section_of(const struct chunks *chunks,
                                                             uint32_t section_id) {
  const struct shrunk_section *shrunk = chunks->shrunk ? chunks->shrunk[section_id] : NULL;
  return shrunk && (shrunk->cut_count || shrunk->map.homes[0].offset) ? shrunk : NULL;
}

// Where a byte of the input is, from the section's start.
static inline uint64_t shrunk_offset(const struct shrunk_section *shrunk, uint64_t offset) {
  uint32_t piece = offset_map_piece(&shrunk->map, offset);
  return shrunk->map.homes[piece].offset + (offset - shrunk->map.starts[piece]);
}

// Describes a section to the target.
struct shrink_job shrunk_job(const struct env *env, const struct section_table *sections,
                             uint32_t id, const uint8_t *actions, bool relaxes_small_data);

// Moves the pieces to suit the sites' forms, and sets the chunk's size. Unless `trims_padding`,
// padding stays as the assembler wrote it.
void shrunk_place_pieces(struct chunks *chunks, struct shrunk_section *shrunk, bool trims_padding);

// Writes the code with each site in its chosen form, not yet relocated.
void shrunk_copy(const struct env *env, const struct section *section,
                 const struct shrunk_section *shrunk, uint8_t *out);

// Lists the relocations of that code in the order of the input's, after one for added padding.
// Reports damage and returns false.
bool shrunk_relocs(const struct env *env, const struct section_table *sections,
                   const struct shrunk_section *shrunk, elf_reloc_vec *out);
