// The output as the linker's own tables see it: what is in it, and later where.
#pragma once

#include "merge/debug_strings.h"
#include "merge/merge.h"
#include "model/gateways.h"
#include "model/output_buffer.h"
#include "model/placement.h"
#include "scan/kept_relocs.h"
#include "scan/needs.h"
#include "scan/scan.h"
#include "symbols/exports.h"
#include "target/target.h"
#include "unwind/sframe_merge.h"

struct image {
  const struct section_table *sections;
  const struct symbol_table *symbols;
  const struct exports *exports;
  const struct matches *matches;
  const struct scan *scan;
  const struct needs *needs;
  const struct merger *merged;
  const struct debug_strings *debug_strings; // NULL unless the policy leaves room.
  const struct trimmed_frames *frames;
  sframe_table_vec sframe_tables;
  const struct kept_relocs *kept_relocs; // NULL unless the output keeps them.
  struct gateways gateways;
  const struct chunks *chunks;
  const struct placement *placement; // NULL until the layout exists.
  uint64_t got_base_offset;          // Of _GLOBAL_OFFSET_TABLE_ in its section.
  feature_bits features;             // Valid once the objects' attributes are merged.
  bool takes_small_data_register;    // Likewise.
};

// SYMBOL_NONE for a local symbol that needs nothing of the GOT or the PLT.
static inline uint32_t image_symbol_id(const struct image *image, uint32_t file_id,
                                       uint32_t symbol_index) {
  return needs_symbol_id(image->needs, image->symbols, file_id, symbol_index);
}

// Whether a section is in the output. False too if a script discards it.
static inline bool image_has(const struct image *image, uint32_t section_id) {
  return placement_output(image->placement, section_id)->index != 0;
}

static inline uint64_t image_addr(const struct image *image, uint32_t section_id) {
  return image->placement->addrs[section_id];
}

// Whether a chunk is in the file. An empty one whose output section is left out belongs to a
// neighbour, and may lie outside that.
static inline bool image_has_bytes(const struct image *image, uint32_t section_id) {
  const struct output_section *output = placement_output(image->placement, section_id);
  return output->index && output->type != SHT_NOBITS &&
         image_addr(image, section_id) - output->addr <= output->size;
}

// Where a chunk's owner writes it. NULL if it has no bytes in this buffer.
static inline uint8_t *image_bytes(const struct image *image, uint32_t section_id,
                                   const struct output_buffer *buffer) {
  uint32_t output_id = image->placement->output_ids[section_id];
  const struct output_section *output = &image->placement->outputs[output_id];
  uint64_t offset = image_addr(image, section_id) - output->addr;
  return buffer->sections[output_id] && offset <= output->size
             ? buffer->sections[output_id] + offset
             : NULL;
}

// The same, for a writer that leaves some bytes zero.
static inline uint8_t *image_cleared_bytes(const struct image *image, uint32_t section_id,
                                           const struct output_buffer *buffer) {
  uint8_t *bytes = image_bytes(image, section_id, buffer);
  if (bytes)
    output_buffer_clear(buffer, bytes, image->chunks->sizes[section_id]);
  return bytes;
}

static inline uint64_t image_symbol_addr(const struct image *image, const struct symbol *symbol) {
  return placement_symbol_addr(image->placement, image->chunks, symbol);
}

// The null symbol, which is undefined, if the link has no global of that name.
static inline const struct symbol *image_symbol_named(const struct image *image, const char *name) {
  return &image->symbols->items[symbol_find(image->symbols, str_from(name))];
}

// A relocation's symbol plus its addend, without regard to the PLT or to merged sections.
static inline uint64_t image_reloc_addr(const struct image *image, uint32_t section_id,
                                        const struct elf_reloc *reloc) {
  struct symbol symbol = symbol_of_file(image->symbols, image->sections->items[section_id].file_id,
                                        reloc->symbol_index);
  return image_symbol_addr(image, &symbol) + (uint64_t)reloc->addend;
}

// Whether a definition is in the output, itself or through its ICF leader.
static inline bool image_holds(const struct image *image, const struct symbol *symbol) {
  if (symbol->kind != SYMBOL_IN_SECTION)
    return symbol_is_defined(symbol);
  return chunks_live_id(image->chunks, symbol->section_id) != SECTION_NONE;
}

// .ctors and .dtors run in the opposite order to .init_array and .fini_array, so their words are
// reversed when they are put there.
bool image_is_reversed(const struct env *env, const struct image *image, uint32_t section_id);

// Where a word of a reversed section ends up; for any other section, `offset` itself.
static inline uint64_t image_reorder_offset(const struct env *env, const struct image *image,
                                            uint32_t section_id, uint64_t offset) {
  uint32_t type = placement_output(image->placement, section_id)->type;
  if (LIKELY(type == SHT_PROGBITS) || !image_is_reversed(env, image, section_id))
    return offset;
  return image->sections->items[section_id].size - elf_word_size(env->target->format) - offset;
}

// The loaded sections' least and greatest address. Signed, since a displacement reaches the top of
// the address space from its bottom.
struct address_span {
  int64_t low, high;
};

struct address_span image_span(const struct image *image);

// A quick test, false for most outputs and for any target without a `reach`: whether some address
// is so far from another, or from zero in code at a fixed address, that a reference might not fit.
bool image_may_outgrow_reach(const struct env *env, const struct image *image);

// The addresses that relocations are measured from.
struct apply_bases image_bases(const struct env *env, const struct image *image);

// The symbol as symbol tables and maps show it, where a secure entry function is at its veneer.
struct symbol image_shown_symbol(const struct image *image, const struct symbol *symbol);

// Whether relaxed code may count from the target's small-data symbol.
bool image_relaxes_small_data(const struct env *env, const struct image *image);

// The size that a definition has in the output. `input` is its record in its input file.
uint64_t image_symbol_size(const struct image *image, const struct symbol *symbol,
                           const struct elf_symbol *input);

// A symbol's output record, without its name, and the full index of its section or 0.
struct symbol_entry {
  struct elf_symbol record;
  uint32_t section_index;
};

// `input` is the symbol's record in its input file, or NULL.
struct symbol_entry image_symbol_entry(const struct image *image, const struct symbol *symbol,
                                       const struct elf_symbol *input);
