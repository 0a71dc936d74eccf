// --cref: for each global symbol of the objects, the file that defines it, then the other files
// whose symbol tables have it. As in GNU ld's table, those are by role, and the latest first.
#include <stdlib.h>

#include "report/listing.h"

enum { SYMBOLS_PER_TASK = 512, FILE_COLUMN = 50 };

struct row {
  const char *name;
  uint32_t symbol_id;
  uint32_t rank; // In the order of the inputs, for names that demangle alike.
};

enum role { ROLE_DEFINES, ROLE_HAS_COMMON, ROLE_REFERS, ROLE_COUNT };

struct table {
  const struct listing *listing;
  struct row *rows;
  keyed_id_vec *users; // By symbol id: the files, with their roles as keys.
};

static bool is_listed(const void *symbols, uint32_t id) {
  uint16_t flags = ((const struct symbol_table *)symbols)->items[id].flags;
  return (flags & (SYMBOL_IN_OBJECT | SYMBOL_IS_FILE_LOCAL)) == SYMBOL_IN_OBJECT;
}

static void name_rows(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct table *table = context;
  for (struct row *row = table->rows + begin; row < table->rows + end; row++)
    row->name =
        symbol_describe(table->listing->env, table->listing->image->symbols, row->symbol_id);
}

static int compare_rows(const void *first, const void *second) {
  const struct row *a = first, *b = second;
  int order = strcmp(a->name, b->name);
  return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

static enum role role_of(const struct elf_symbol *record) {
  if (record->section_index == SHN_UNDEF)
    return ROLE_REFERS;
  return input_symbol_is_common(record) ? ROLE_HAS_COMMON : ROLE_DEFINES;
}

static void collect_users(const struct table *table, const struct symbol_table *symbols) {
  struct input_files inputs = symbols->sections->inputs;
  for (uint32_t file_id = 1; file_id < inputs.count; file_id++) {
    const struct input_file *file = inputs.items[file_id];
    const uint32_t *ids = symbols->global_ids[file_id];
    for (uint32_t i = 0; ids && i < file->symbol_count - file->first_global; i++) {
      keyed_id_vec *files = &table->users[ids[i]];
      if (is_listed(symbols, ids[i]) && (!files->count || vec_last(files)->id != file_id))
        vec_push(files,
                 (struct keyed_id){role_of(&file->symbols[file->first_global + i]), file_id});
    }
  }
}

static void print_row(const struct listing *listing, const void *context, size_t index) {
  const struct table *table = context;
  const struct row *row = &table->rows[index];
  const struct input_file *const *files = listing->image->sections->inputs.items;
  keyed_id_vec *users = &table->users[row->symbol_id];
  if (!users->count)
    return;
  const struct symbol *symbol = &listing->image->symbols->items[row->symbol_id];
  uint32_t first_id =
      symbol->kind != SYMBOL_UNDEFINED && symbol->file_id ? symbol->file_id : vec_last(users)->id;
  diag_print_escaped(listing->stream, row->name);
  fprintf(listing->stream, "%*s", (int)(FILE_COLUMN - min_u64(strlen(row->name), FILE_COLUMN - 1)),
          "");
  listing_line(listing->stream, listing_file_name(files[first_id]));
  for (enum role role = ROLE_DEFINES; role < ROLE_COUNT; role++) {
    for (size_t i = users->count; i-- > 0;) {
      if (users->items[i].key != role || users->items[i].id == first_id)
        continue;
      fprintf(listing->stream, "%*s", FILE_COLUMN, "");
      listing_line(listing->stream, listing_file_name(files[users->items[i].id]));
    }
  }
  vec_free(users);
}

void list_cross_references(const struct listing *listing) {
  const struct env *env = listing->env;
  const struct symbol_table *symbols = listing->image->symbols;
  id_vec ids = symbol_select(env, symbols, is_listed, symbols);
  struct table table = {listing, arena_array(env->arena, struct row, ids.count),
                        arena_array(env->arena, keyed_id_vec, symbols->count)};
  for (uint32_t i = 0; i < ids.count; i++)
    table.rows[i] = (struct row){NULL, ids.items[i], i};
  pool_for_ranges(env->pool, ids.count, SYMBOLS_PER_TASK, name_rows, &table);
  qsort(table.rows, ids.count, sizeof *table.rows, compare_rows);
  collect_users(&table, symbols);
  fprintf(listing->stream, "\nCross Reference Table\n\n%-*sFile\n", FILE_COLUMN, "Symbol");
  listing_each(listing, ids.count, SYMBOLS_PER_TASK, print_row, &table);
  vec_free(&ids);
}
