// Why each archive member was linked, and the part of the map that says so. Symbol resolution does
// not record that, to stay fast, so this goes through the linked files again in order.
#include "report/extractions.h"

#include "report/listing.h"

// What the files so far have done with a symbol.
struct history {
  uint32_t referrer_id;     // The first that wanted it; 0 for an option or a script.
  uint32_t script_position; // How many files come before a script that wants it, or 0.
  bool is_wanted, is_defined;
};

// Prefers a symbol that no earlier file defines. A defined one is second best: a member may still
// be extracted to replace a shared library's definition or a common symbol.
static struct extraction explain(const struct symbol_table *symbols,
                                 const struct history *histories, uint32_t member_id) {
  const struct input_file *file = symbols->sections->inputs.items[member_id];
  struct extraction reason = {0};
  for (uint32_t index = file->first_global; index < file->symbol_count; index++) {
    uint32_t id = symbol_id_in_file(symbols, member_id, index);
    if (file->symbols[index].section_index == SHN_UNDEF || !histories[id].is_wanted)
      continue;
    if (!histories[id].is_defined)
      return (struct extraction){histories[id].referrer_id, id};
    if (!reason.symbol_id || symbols->items[id].file_id == member_id)
      reason = (struct extraction){histories[id].referrer_id, id};
  }
  return reason;
}

static void record(const struct symbol_table *symbols, struct history *histories,
                   uint32_t file_id) {
  const struct input_file *file = symbols->sections->inputs.items[file_id];
  for (uint32_t index = file->first_global; index < file->symbol_count; index++) {
    const struct elf_symbol *symbol = &file->symbols[index];
    struct history *history = &histories[symbol_id_in_file(symbols, file_id, index)];
    bool is_reference = symbol->section_index == SHN_UNDEF;
    history->is_defined |= !is_reference;
    bool is_first =
        !history->is_wanted || (!history->referrer_id && file->position < history->script_position);
    if (is_first && elf_symbol_binding(symbol) != STB_WEAK &&
        (is_reference || input_symbol_is_common(symbol))) {
      history->is_wanted = true;
      history->referrer_id = file_id;
    }
  }
}

// `script_positions` is as in struct symbol_requests.
static const struct extraction *find_reasons(const struct env *env,
                                             const struct symbol_table *symbols,
                                             const struct str_map *script_positions) {
  struct input_files inputs = symbols->sections->inputs;
  struct extraction *reasons = arena_array(env->arena, struct extraction, inputs.count);
  struct history *histories = arena_array(env->arena, struct history, symbols->count);
  for (uint32_t id = 1; id < symbols->count; id++) {
    if (!(symbols->items[id].flags & SYMBOL_IS_ROOT))
      continue;
    const uint32_t *position = str_map_find(script_positions, symbol_name(symbols, id));
    histories[id] =
        (struct history){.script_position = position ? *position : 0, .is_wanted = true};
  }
  for (uint32_t id = 1; id < inputs.count; id++) {
    if (!symbols->global_ids[id])
      continue;
    if (inputs.items[id]->is_lazy)
      reasons[id] = explain(symbols, histories, id);
    record(symbols, histories, id);
  }
  return reasons;
}

const struct extraction *extractions_find(const struct env *env,
                                          const struct symbol_table *symbols) {
  return find_reasons(env, symbols, &(struct str_map){0});
}

void list_extractions(const struct listing *listing) {
  const struct symbol_table *symbols = listing->image->symbols;
  struct input_files inputs = symbols->sections->inputs;
  const struct extraction *reasons =
      find_reasons(listing->env, symbols, &listing->image->matches->plan->reads.positions);
  FILE *stream = listing->stream;
  const char *heading = "Archive member included to satisfy reference by file (symbol)\n\n";
  for (uint32_t id = 1; id < inputs.count; id++) {
    const struct input_file *file = inputs.items[id];
    if (!symbols->global_ids[id] || !(file->archive_path || file->is_lazy))
      continue;
    fputs(heading, stream);
    heading = "";
    listing_column(stream, listing_file_name(file), 0, 30);
    if (reasons[id].file_id) {
      diag_print_escaped(stream, listing_file_name(inputs.items[reasons[id].file_id]));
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
