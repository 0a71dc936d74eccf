// The trial is a first resolution, in which stubs take the place of the IR files (ir_symbols.h). It
// tells a compiler which of its definitions prevail, and which are needed outside the IR.
#pragma once

#include "lto/plugin_abi.h"
#include "symbols/exports.h"
#include "symbols/resolve.h"

struct trial {
  const struct env *env;
  const struct resolution *resolution;
  const struct symbol_table *symbols;
  const struct exports *exports;
  // By symbol id.
  const uint8_t *is_pinned;   // Something other than an object needs it.
  const uint32_t *winner_ids; // The file whose definition the compiler is to keep.
  // Names whose references may not reach the definition that the compiler sees: see wrap.h.
  text_vec redirected_names;
};

// Some files that are compiled together. To their compiler, all others are native.
struct unit {
  const struct trial *trial;
  const uint8_t *has_file;          // By file id.
  const uint8_t *is_needed_outside; // By symbol id.
};

// `inputs` has stubs for the IR. Reports errors, such as duplicates, and returns NULL.
const struct trial *trial_run(const struct env *env, const struct script *script,
                              struct input_files inputs, const struct symbol_requests *requests);

// A copy in which the compiler may drop no global symbol.
const struct trial *trial_pin_all(const struct trial *trial);

static inline bool trial_links(const struct trial *trial, uint32_t file_id) {
  return trial->resolution->global_ids[file_id];
}

// Whether the symbol is defined in IR.
bool trial_is_in_ir(const struct trial *trial, uint32_t symbol_id);

// Gives a compiled object's common symbols the alignment that their losing definitions ask for.
void trial_align_commons(const struct trial *trial, struct input_file *object);

struct unit trial_make_unit(const struct trial *trial, const id_vec *file_ids);

// The judge of a plugin's job, with a unit for its context.
bool trial_judge(const void *context, uint32_t file_id, struct plugin_symbol *symbols,
                 size_t count);
