// The part of the map that says why each archive member was linked. Resolution does not spend time
// on noting that, so this walks the references again, breadth first.
#include "report/extractions.h"

#include "report/listing.h"
#include "symbols/name_table.h"

struct walk {
  const struct symbol_table *symbols;
  struct extraction *reasons; // By file id.
  id_vec queue;
};

static void credit(struct walk *walk, uint32_t member_id, struct extraction reason) {
  if (!walk->symbols->global_ids[member_id] || walk->reasons[member_id].symbol_id)
    return;
  walk->reasons[member_id] = reason;
  vec_push(&walk->queue, member_id);
}

// A common symbol may have taken its value from a later member than the first to define it.
static void follow(struct walk *walk, struct extraction reason, bool is_common) {
  const struct symbol_table *symbols = walk->symbols;
  uint32_t member_id = symbols->names->names[reason.symbol_id].member_id;
  uint32_t definer_id = symbols->items[reason.symbol_id].file_id;
  if (member_id != UINT32_MAX && symbols->sections->inputs.items[definer_id]->is_lazy)
    credit(walk, is_common ? definer_id : member_id, reason);
}

static void follow_references(struct walk *walk, uint32_t file_id) {
  const struct input_file *file = walk->symbols->sections->inputs.items[file_id];
  for (uint32_t index = file->first_global; index < file->symbol_count; index++) {
    const struct elf_symbol *record = &file->symbols[index];
    uint32_t id = walk->symbols->global_ids[file_id][index - file->first_global];
    if (id && elf_symbol_binding(record) != STB_WEAK &&
        (record->section_index == SHN_UNDEF || input_symbol_is_common(record)))
      follow(walk, (struct extraction){file_id, id}, input_symbol_is_common(record));
  }
}

static bool is_root(const void *symbols, uint32_t id) {
  return ((const struct symbol_table *)symbols)->items[id].flags & SYMBOL_IS_ROOT;
}

const struct extraction *extractions_find(const struct env *env,
                                          const struct symbol_table *symbols) {
  struct input_files inputs = symbols->sections->inputs;
  struct walk walk = {symbols, arena_array(env->arena, struct extraction, inputs.count), {0}};
  for (uint32_t id = 1; id < inputs.count; id++)
    if (symbols->global_ids[id] && !inputs.items[id]->is_lazy)
      vec_push(&walk.queue, id);
  id_vec roots = symbol_select(env, symbols, is_root, symbols);
  vec_each (id, &roots)
    follow(&walk, (struct extraction){0, *id}, false);
  vec_free(&roots);
  for (size_t i = 0; i < walk.queue.count; i++)
    follow_references(&walk, walk.queue.items[i]);
  vec_free(&walk.queue);
  return walk.reasons;
}

void list_extractions(const struct listing *listing) {
  const struct symbol_table *symbols = listing->image->symbols;
  struct input_files inputs = symbols->sections->inputs;
  const struct extraction *reasons = extractions_find(listing->env, symbols);
  FILE *stream = listing->stream;
  const char *heading = "Archive member included to satisfy reference by file (symbol)\n\n";
  for (uint32_t id = 1; id < inputs.count; id++) {
    const struct input_file *file = inputs.items[id];
    if (!symbols->global_ids[id] || !(file->archive_path || file->is_lazy))
      continue;
    fputs(heading, stream);
    heading = "";
    listing_column(stream, file->name, 0, 30);
    if (reasons[id].file_id) {
      diag_print_escaped(stream, inputs.items[reasons[id].file_id]->name);
      fputc(' ', stream);
    }
    fputc('(', stream);
    if (reasons[id].symbol_id)
      diag_print_escaped(stream, symbol_describe(listing->env, symbols, reasons[id].symbol_id));
    else if (!file->is_lazy)
      fputs("--whole-archive", stream);
    fputs(")\n", stream);
  }
}
