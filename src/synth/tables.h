// All the linker's own sections together, in the order in which they depend on each other.
#pragma once

#include "options/options.h"
#include "synth/attributes.h"
#include "synth/copies.h"
#include "synth/dynamic.h"
#include "synth/dynamic_relocs.h"
#include "synth/dynsym.h"
#include "synth/eh_frame_hdr.h"
#include "synth/got.h"
#include "synth/memtag.h"
#include "synth/small_slots.h"
#include "synth/symtab.h"
#include "synth/synthetic.h"
#include "synth/unwind_index.h"
#include "synth/version_tables.h"

struct tables {
  const struct env *env;
  struct image image;
  struct merged_attributes attributes;
  struct memtag memtag;
  struct copies copies;
  struct plt plt;
  struct got got;
  small_slot_vec small_slots;
  struct dynsym dynsym; // This and the next three are zeroed in a static executable.
  struct version_tables versions;
  struct dynamic_relocs relocs;
  size_t null_reloc_count; // If not zero, .rela.dyn has only these: see gnu_got.h.
  dynamic_entry_vec fixed_dynamic_entries;
  struct symtab symtab;
  struct unwind_index unwind_index;
  bool has_wide_eh_frame_hdr;
};

// Chooses the copies and the GOT's slots. That is the last change to `symbols`, the image's own
// table: copied variables become definitions, and _GLOBAL_OFFSET_TABLE_ gets its offset.
struct tables *tables_create(const struct env *env, struct image image,
                             struct symbol_table *symbols);

// Plans the other tables, and gives all their chunks.
void tables_plan(struct tables *tables, struct chunks *chunks);

// Completes the tables that depend on which output sections there are.
void tables_attach(struct tables *tables, const struct placement *placement, struct chunks *chunks);

// The mapping symbols, such as $a, for the PLT and the gateways at their present addresses.
added_symbol_vec tables_list_mapping_symbols(const struct tables *tables);

// Updates the sizes that depend on addresses. Returns whether any changed.
bool tables_refit(struct tables *tables, struct chunks *chunks);

// After far slots have been added. Returns whether that has given some table its first chunk; the
// layout must then be rearranged, and attached again.
bool tables_grow_got(struct tables *tables, struct chunks *chunks);

// S + A, as ACTION_DIRECT stores it.
static inline uint64_t tables_symbol_plus_addend(const struct tables *tables, uint32_t file_id,
                                                 const struct elf_reloc *reloc, bool is_piecewise) {
  const struct image *image = &tables->image;
  uint32_t id = image_symbol_id(image, file_id, reloc->symbol_index);
  if (id && !is_piecewise)
    return plt_symbol_value(image, &tables->plt, id) + (uint64_t)reloc->addend;
  struct symbol local = id ? image->symbols->items[id]
                           : symbol_of_local(image->sections, file_id, reloc->symbol_index);
  if (!is_piecewise)
    return image_symbol_addr(image, &local) + (uint64_t)reloc->addend;
  return placement_addr(image->placement, image->chunks, local.section_id,
                        local.value + (uint64_t)reloc->addend);
}

// What ACTION_BLOCK_OFFSET, ACTION_FAR_SLOT and the actions from ACTION_PLT to ACTION_GOT_TLS_DESC
// put in the stead of a relocation's symbol, whose value is `value`.
uint64_t tables_subject_value(const struct tables *tables, const struct apply_bases *bases,
                              uint32_t file_id, const struct elf_reloc *reloc, uint64_t value,
                              enum reloc_action action);
