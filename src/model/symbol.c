#include "model/symbol.h"

#include "base/demangle.h"
#include "base/hash.h"
#include "base/slices.h"
#include "options/options.h"

enum { SYMBOLS_PER_TASK = 8192 };

const char *symbol_describe_name(const struct env *env, struct str name) {
  if (!env->run->demangle)
    return str_to_text(env->arena, name);
  struct str bare = symbol_name_without_version(name);
  return text_format(env->arena, "%s%.*s", demangle_to_text(env->arena, bare),
                     (int)(name.size - bare.size), name.data + bare.size);
}

const char *symbol_describe(const struct env *env, const struct symbol_table *table,
                            uint32_t symbol_id) {
  return symbol_describe_name(env, symbol_name(table, symbol_id));
}

uint32_t symbol_find(const struct symbol_table *table, struct str name) {
  uint32_t id = name_table_find(table->names, name);
  if (id < table->count && table->items[id].kind != SYMBOL_UNUSED)
    return id;
  const uint32_t *merged_id = str_map_find(&table->merged_ids, name);
  return merged_id ? symbol_find(table, symbol_name(table, *merged_id)) : SYMBOL_NONE;
}

const struct elf_symbol *symbol_record(const struct symbol_table *table, uint32_t symbol_id) {
  const struct symbol *symbol = &table->items[symbol_id];
  return symbol->file_id ? &table->sections->inputs.items[symbol->file_id]->symbols[symbol->index]
                         : NULL;
}

uint64_t symbol_size(const struct symbol_table *table, uint32_t symbol_id) {
  const struct elf_symbol *record = symbol_record(table, symbol_id);
  const struct symbol *symbol = &table->items[symbol_id];
  if (!record || symbol->kind == SYMBOL_UNDEFINED)
    return 0;
  if (symbol->kind == SYMBOL_COMMON)
    return table->sections->items[symbol->common_id].size;
  return input_symbol_is_common(record) && !table->has_joined_commons
             ? table->sections->items[symbol->section_id].size
             : record->size;
}

void symbol_import(struct symbol_table *table, uint32_t symbol_id, uint32_t library_id,
                   uint32_t index) {
  struct symbol *symbol = &writable(table->items)[symbol_id];
  symbol->kind = SYMBOL_IMPORTED;
  symbol->file_id = library_id;
  symbol->index = index;
  symbol->type = (uint8_t)elf_symbol_type(symbol_record(table, symbol_id));
}

struct selection {
  const struct symbol_table *table;
  bool (*wanted)(const void *context, uint32_t symbol_id);
  const void *context;
  keyed_id_vec *found; // By task.
  struct keyed_id *all;
};

static void select_range(void *context, size_t begin, size_t end, struct cursor *size) {
  const struct selection *selection = context;
  keyed_id_vec found = {0};
  for (uint32_t id = (uint32_t)begin; id < end; id++) {
    const struct symbol *symbol = &selection->table->items[id];
    if (symbol->kind != SYMBOL_UNUSED && selection->wanted(selection->context, id))
      vec_push(&found, (struct keyed_id){symbol_order_key(symbol), id});
  }
  selection->found[begin / SYMBOLS_PER_TASK] = found;
  size->at[0] = found.count;
}

static void join_found(void *context, size_t begin, size_t end UNUSED, struct cursor *next) {
  const struct selection *selection = context;
  keyed_id_vec *found = &selection->found[begin / SYMBOLS_PER_TASK];
  vec_each (item, found)
    selection->all[next->at[0]++] = *item;
  vec_free(found);
}

// An edit renumbers an object's symbols, and may change which file is the first to refer to one.
// That must not reorder the GOT, the PLT or .dynsym of a relink.
static void key_by_name(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct selection *selection = context;
  const struct symbol_table *table = selection->table;
  for (struct keyed_id *item = selection->all + begin; item < selection->all + end; item++) {
    const struct symbol *symbol = &table->items[item->id];
    bool is_from_object = table->sections->inputs.items[symbol->file_id]->kind == FILE_OBJECT;
    item->key = is_from_object && !(symbol->flags & SYMBOL_IS_FILE_LOCAL)
                    ? hash_str(symbol_name(table, item->id))
                    : 0;
  }
}

id_vec symbol_select(const struct env *env, const struct symbol_table *table,
                     bool (*wanted)(const void *context, uint32_t symbol_id), const void *context) {
  size_t task_count = (table->count + SYMBOLS_PER_TASK - 1) / SYMBOLS_PER_TASK;
  struct selection selection = {table, wanted, context,
                                .found = arena_array(env->arena, keyed_id_vec, task_count)};
  struct slices slices =
      slices_count(env, table->count, SYMBOLS_PER_TASK, select_range, &selection);
  size_t count = slices.total.at[0];
  selection.all = arena_array(env->arena, struct keyed_id, count);
  slices_fill(env->pool, &slices, (struct cursor){0}, join_found, &selection);
  sort_in_parallel(env->pool, selection.all, count);
  if (env->options->policy.leaves_room) {
    pool_for_ranges(env->pool, count, SYMBOLS_PER_TASK, key_by_name, &selection);
    sort_in_parallel(env->pool, selection.all, count);
  }
  id_vec ids = {0};
  uint32_t *next = vec_extend(&ids, count);
  for (size_t i = 0; i < count; i++)
    next[i] = selection.all[i].id;
  return ids;
}

// The symbol with that id. First grows the table to hold a symbol for every name interned so far.
static struct symbol *symbol_at(const struct env *env, struct symbol_table *table, uint32_t id) {
  if (table->names->count > table->capacity) {
    table->capacity = table->names->count + table->names->count / 2;
    struct symbol *items = arena_array(env->arena, struct symbol, table->capacity);
    table->items = memcpy(items, table->items, table->count * sizeof *items);
  }
  table->count = table->names->count;
  return &writable(table->items)[id];
}

static uint32_t intern_symbol(const struct env *env, struct symbol_table *table, struct str name) {
  uint32_t id = symbol_find(table, name);
  id = id ? id : name_table_intern(env, writable(table->names), name);
  struct symbol *symbol = symbol_at(env, table, id);
  if (symbol->kind == SYMBOL_UNUSED)
    *symbol = (struct symbol){.index = table->internal_count++,
                              .version = VER_NDX_GLOBAL,
                              .kind = SYMBOL_UNDEFINED,
                              .binding = STB_WEAK};
  return id;
}

static bool wants_providing(const struct symbol *symbol) {
  return symbol->kind == SYMBOL_UNDEFINED ||
         (symbol->kind == SYMBOL_IMPORTED &&
          (symbol->flags & (SYMBOL_IS_REFERENCED | SYMBOL_IS_ROOT | SYMBOL_LIBRARY_REFERS)));
}

uint32_t symbol_define(const struct env *env, struct symbol_table *table, struct str name,
                       struct linker_definition definition) {
  if (definition.is_provided && !wants_providing(&table->items[symbol_find(table, name)]))
    return SYMBOL_NONE;
  uint32_t id = intern_symbol(env, table, name);
  struct symbol *symbol = &writable(table->items)[id];
  symbol->flags |= SYMBOL_IN_OBJECT;
  if (memchr(name.data, '@', name.size))
    vec_push(&table->versioned_assignments, id);
  if (definition.kind < SYMBOL_ASSIGNED)
    symbol->value = definition.value;
  else if (symbol->kind < SYMBOL_ASSIGNED)
    symbol->assigned_index = table->assigned_count++;
  symbol->section_id = definition.section_id;
  symbol->file_id = 0;
  symbol->index = table->internal_count++;
  symbol->kind = (uint8_t)definition.kind;
  symbol->type = definition.type;
  symbol->definition_marks = 0;
  symbol->binding = STB_GLOBAL;
  if (definition.is_hidden && symbol->visibility != STV_INTERNAL)
    symbol->visibility = STV_HIDDEN;
  return id;
}

uint32_t symbol_add_reference(const struct env *env, struct symbol_table *table, struct str name) {
  uint32_t id = intern_symbol(env, table, name);
  writable(table->items)[id].flags |= SYMBOL_IN_OBJECT | SYMBOL_IS_REFERENCED | SYMBOL_IS_ROOT;
  return id;
}

void symbol_note_library_reference(const struct env *env, struct symbol_table *table,
                                   struct str name) {
  uint32_t id = intern_symbol(env, table, name);
  writable(table->items)[id].flags |= SYMBOL_LIBRARY_REFERS;
}

uint32_t symbol_add_private(const struct env *env, struct symbol_table *table, struct str name,
                            struct symbol symbol) {
  uint32_t id = name_table_add_private(env, writable(table->names), name);
  *symbol_at(env, table, id) = symbol;
  return id;
}

uint32_t symbol_add_local(const struct env *env, struct symbol_table *table, uint32_t file_id,
                          uint32_t symbol_index) {
  const struct input_file *file = table->sections->inputs.items[file_id];
  return symbol_add_private(env, table, str_from(input_file_symbol_name(file, symbol_index)),
                            symbol_of_local(table->sections, file_id, symbol_index));
}
