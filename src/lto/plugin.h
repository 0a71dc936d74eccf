// One run of a compiler's plugin, in a child process. Plugins keep global state, serve only one
// compilation, and may abort or exit at will; this way the linker outlives all of that.
#pragma once

#include "input/file.h"
#include "lto/drafts.h"
#include "lto/plugin_abi.h"
#include "options/options.h"

struct plugin_job {
  struct lto_plugin plugin;
  struct input_files inputs;
  enum file_source source;   // The kind of IR that it must claim.
  id_vec file_ids;           // Those to offer.
  text_vec redirected_names; // As in struct trial.
  // Fills in the verdicts, in the child, or returns false for a file that is not linked. If it is
  // NULL, the plugin only lists symbols.
  bool (*judge)(const void *context, uint32_t file_id, struct plugin_symbol *symbols, size_t count);
  const void *context;
  struct str *symbol_lists; // Out, by file id, when listing: see ir_symbols.h.
  draft_vec *drafts;        // Out. NULL unless LLVM is to write some.
};

// Appends the objects that the plugin made. Returns false after an error, and also if the plugin's
// options end the link here, as thinlto-index-only does.
bool plugin_run(const struct env *env, const struct plugin_job *job, mapped_file_vec *objects);

// Opens a file that a plugin made, which is no input of the link. Reports a failure.
const struct mapped_file *plugin_open_file(const struct env *env, const char *path);
