#include "layout/symbol_order.h"

#include "base/atomic.h"
#include "base/str_map.h"
#include "options/options.h"

struct listed_symbol {
  struct str name;
  uint8_t is_mentioned, is_placed;
};

struct ranking {
  const struct symbol_table *symbols;
  const struct extents *extents;
  VEC(struct listed_symbol) list;
  struct str_map indices;
  uint32_t *ranks;
};

static void read_list(const struct env *env, struct ranking *ranking, struct str text) {
  for (struct str name; str_next_entry(&text, &name);) {
    if (str_map_add(&ranking->indices, name, ranking->list.count) == ranking->list.count)
      vec_push(&ranking->list, (struct listed_symbol){.name = name});
    else if (!env->options->hides_ordering_warnings)
      diag_warning(env->diag, "%s: %.*s is listed more than once",
                   env->options->symbol_ordering_path, STR_ARGS(name));
  }
}

static void rank_section(struct ranking *ranking, uint32_t index, uint32_t section_id) {
  const struct extents *extents = ranking->extents;
  if (extents->stand_ins[section_id])
    section_id = extents->stand_ins[section_id];
  relaxed_store(&ranking->list.items[index].is_mentioned, true);
  if (!extents->is_live[section_id])
    return;
  relaxed_store(&ranking->list.items[index].is_placed, true);
  relaxed_min(&ranking->ranks[section_id], index);
}

static void rank_locals(void *context, size_t file_id, unsigned worker) {
  (void)worker;
  struct ranking *ranking = context;
  const struct section_table *table = ranking->symbols->sections;
  const struct input_file *file = table->inputs.items[file_id];
  const uint32_t *ids = table->files[file_id].ids;
  if (file->kind != FILE_OBJECT || !ids)
    return;
  for (uint32_t i = 1; i < file->first_global; i++) {
    const char *name = input_file_string(file->symbol_names, file->symbols[i].name);
    const uint32_t *index = str_map_find(&ranking->indices, str_from(name));
    uint32_t section_index = input_file_symbol_section(file, i);
    if (index && section_index < file->section_count)
      rank_section(ranking, *index, ids[section_index]);
  }
}

static void rank_globals(const struct env *env, struct ranking *ranking) {
  for (uint32_t i = 0; i < ranking->list.count; i++) {
    const struct listed_symbol *listed = &ranking->list.items[i];
    uint32_t id = symbol_find(ranking->symbols, listed->name);
    const struct symbol *symbol = &ranking->symbols->items[id];
    if (id)
      rank_section(ranking, i, symbol->kind == SYMBOL_IN_SECTION ? symbol->section_id : 0);
    if (!listed->is_placed && !env->options->hides_ordering_warnings)
      diag_warning(env->diag, "%s: cannot order %.*s: %s", env->options->symbol_ordering_path,
                   STR_ARGS(listed->name),
                   listed->is_mentioned ? "it is in no section of the output"
                                        : "there is no such symbol");
  }
}

void symbol_order_lower_ranks(const struct env *env, const struct symbol_table *symbols,
                              const struct extents *extents, uint32_t *ranks) {
  const char *path = env->options->symbol_ordering_path;
  if (!path)
    return;
  struct str text;
  if (!mapped_file_open_text(env, path, &text))
    return;

  struct ranking ranking = {.symbols = symbols, .extents = extents, .ranks = ranks};
  read_list(env, &ranking, text);
  pool_for(env->pool, symbols->sections->inputs.count, rank_locals, &ranking);
  rank_globals(env, &ranking);
  vec_free(&ranking.list);
  str_map_free(&ranking.indices);
}
