// All the linker's own sections together, in the order in which they depend on each other.
#pragma once

#include "synth/dynamic.h"
#include "synth/identity.h"
#include "synth/symtab.h"
#include "synth/unwind_index.h"

struct tables {
  struct image image;
  struct identity identity;
  struct memtag memtag;
  id_vec copies;
  struct plt plt;
  struct got got;
  struct dynsym dynsym; // This and the next three are zeroed in a static executable.
  struct version_tables versions;
  struct dynamic_relocs relocs;
  struct dynamic dynamic;
  struct symtab symtab;
  unwind_stop_vec unwind_stops;
};

// Sizes the sections. `symbols` is the image's own table, in which copied variables get defined.
struct tables *tables_plan(const struct env *env, struct image image, struct symbol_table *symbols,
                           size_t output_count);

// Once it is known which output sections there are.
void tables_attach(const struct env *env, struct tables *tables, const struct placement *placement);

// The mapping symbols of the tables that are code, at their addresses so far.
added_symbol_vec tables_list_marks(const struct tables *tables);

// Updates the sizes that depend on addresses. Returns whether any changed.
bool tables_refit(const struct env *env, struct tables *tables);

// What ACTION_BLOCK_OFFSET, and the actions from ACTION_PLT to ACTION_GOT_TLS_DESC, put in the
// stead of a relocation's symbol, whose value is `value`.
uint64_t tables_subject_value(const struct env *env, const struct tables *tables,
                              const struct apply_bases *bases, uint32_t file_id,
                              const struct elf_reloc *reloc, uint64_t value,
                              enum reloc_action action);

// Writes the tables that use the pool themselves.
void tables_write_parallel(const struct env *env, const struct tables *tables, uint8_t *file);

// Writes the others but .symtab, in parts that may run concurrently, the longest first.
enum { TABLES_PART_COUNT = 4 };
void tables_write_part(const struct env *env, const struct tables *tables, unsigned part,
                       uint8_t *file);

// Changes what the loader must find in other sections, once all have been written.
void tables_patch(const struct env *env, const struct tables *tables, uint8_t *file);
