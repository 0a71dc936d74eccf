#include "symbols/versioned_names.h"

#include "input/shared_library.h"

struct binding {
  const struct env *env;
  struct symbol_table *symbols;
  uint32_t *synonyms; // By symbol id: the plainly named symbol that it turned out to be, or 0.
  byte_vec scratch;
};

static uint32_t find_versioned(struct binding *binding, struct str name, const char *version) {
  size_t size = name.size + 1 + strlen(version);
  char *text = (char *)vec_reserve(&binding->scratch, size + 1);
  char *at = mempcpy(text, name.data, name.size);
  *at = '@';
  memcpy(at + 1, version, size - name.size);
  return symbol_find(binding->symbols, (struct str){text, size});
}

static void make_synonym(struct binding *binding, uint32_t id, uint32_t plain_id) {
  struct symbol *symbol = &binding->symbols->items[id], *plain = &binding->symbols->items[plain_id];
  plain->flags |= symbol->flags;
  if (plain->kind == SYMBOL_IMPORTED && (plain->flags & SYMBOL_IS_WANTED))
    plain->binding = STB_GLOBAL;
  symbol->kind = SYMBOL_UNUSED;
  binding->synonyms[id] = plain_id;
}

static void bind_to_default_version(struct binding *binding, struct versioned_mention mention) {
  const struct symbol_table *symbols = binding->symbols;
  const struct input_file *file = symbols->sections->inputs.items[mention.file_id];
  const char *full = input_file_symbol_name(file, mention.index), *at = strchr(full, '@');
  if (!at || at[1] != '@' || file->symbols[mention.index].section_index == SHN_UNDEF)
    return;
  uint32_t plain_id = symbols->global_ids[mention.file_id][mention.index - file->first_global];
  uint32_t id = find_versioned(binding, (struct str){full, (size_t)(at - full)}, at + 2);
  if (!id)
    return;
  const struct symbol *other = &symbols->items[id], *plain = &symbols->items[plain_id];
  bool is_rival = symbol_is_defined(other) && other->binding == STB_GLOBAL &&
                  plain->binding == STB_GLOBAL &&
                  (other->section_id != plain->section_id || other->value != plain->value);
  if (is_rival)
    diag_error(binding->env->diag,
               "duplicate symbol: %s\n  defined in %s\n  defined as %s in %s\n"
               "  give one of them another version",
               symbol_describe(binding->env, symbols, id),
               symbols->sections->inputs.items[other->file_id]->name, full, file->name);
  else
    make_synonym(binding, id, plain_id);
}

static void bind_to_library(struct binding *binding, uint32_t file_id) {
  const struct symbol_table *symbols = binding->symbols;
  const struct input_file *file = symbols->sections->inputs.items[file_id];
  for (uint32_t index = file->first_global; index < file->symbol_count; index++) {
    const char *version = shared_library_version_name(file, index);
    if (!version || file->symbols[index].section_index == SHN_UNDEF)
      continue;
    uint32_t id = find_versioned(binding, str_from(input_file_symbol_name(file, index)), version);
    struct symbol *symbol = &symbols->items[id];
    if (symbol->kind != SYMBOL_UNDEFINED || symbol->visibility != STV_DEFAULT)
      continue;
    uint32_t plain_id = symbols->global_ids[file_id][index - file->first_global];
    const struct symbol *plain = &symbols->items[plain_id];
    if (plain->kind == SYMBOL_IMPORTED && plain->file_id == file_id && plain->index == index) {
      make_synonym(binding, id, plain_id);
      continue;
    }
    symbol->kind = SYMBOL_IMPORTED;
    symbol->file_id = file_id;
    symbol->index = index;
    symbol->type = (uint8_t)elf_symbol_type(&file->symbols[index]);
  }
}

void versioned_names_bind(const struct env *env, const struct resolution *resolution,
                          struct symbol_table *symbols) {
  if (!resolution->versioned.count)
    return;
  struct input_files inputs = resolution->inputs;
  struct binding binding = {
      env, symbols, memory_alloc_zeroed(symbols->count, sizeof(uint32_t)), {0}};
  vec_each (mention, &resolution->versioned)
    bind_to_default_version(&binding, *mention);
  for (uint32_t file_id = 1; file_id < inputs.count; file_id++)
    if (inputs.items[file_id]->kind == FILE_SHARED)
      bind_to_library(&binding, file_id);
  vec_each (mention, &resolution->versioned) {
    uint32_t first_global = inputs.items[mention->file_id]->first_global;
    uint32_t *id = &resolution->global_ids[mention->file_id][mention->index - first_global];
    if (binding.synonyms[*id])
      *id = binding.synonyms[*id];
  }
  memory_free(binding.synonyms);
  vec_free(&binding.scratch);
}
