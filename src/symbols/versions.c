#include "symbols/versions.h"

#include "input/search.h"
#include "options/options.h"
#include "script/glob.h"

static uint16_t define_version(const struct env *env, struct versions *versions, const char *name) {
  uint32_t next_index = FIRST_VERSION_INDEX + (uint32_t)versions->defined.count;
  uint32_t index = str_map_add(&versions->indices, str_from(name), next_index);
  if (index == next_index)
    vec_push(&versions->defined, (struct defined_version){.name = name});
  if (index == VERSYM_HIDDEN)
    diag_error(env->diag, "version %s is one too many: ELF has room for %d", name,
               VERSYM_HIDDEN - FIRST_VERSION_INDEX);
  return (uint16_t)index;
}

static void define_nodes(const struct env *env, struct versions *versions) {
  versions->node_indices = arena_array(env->arena, uint16_t, versions->nodes.count);
  for (size_t i = 0; i < versions->nodes.count && !diag_failed(env->diag); i++) {
    const struct version_node *node = &versions->nodes.items[i];
    versions->node_indices[i] =
        node->name ? define_version(env, versions, node->name) : VER_NDX_GLOBAL;
    if (node->name && node->parents.count)
      versions->defined.items[versions->node_indices[i] - FIRST_VERSION_INDEX].parents =
          node->parents;
  }
}

struct versions versions_read(const struct env *env, const struct script *script) {
  struct versions versions = {0};
  vec_each (node, &script->versions)
    vec_push(&versions.nodes, *node);
  if (env->options->version_scripts.count) {
    text_vec directories = search_directories(env, script);
    struct script_source source;
    vec_each (path, &env->options->version_scripts)
      if (search_script_source(env, &directories, *path, "the version script", &source))
        script_parse_versions(env, &source, &versions.nodes);
    vec_free(&directories);
  }
  if (env->options->has_default_version)
    versions.default_index = define_version(env, &versions, options_own_name(env->options));
  define_nodes(env, &versions);
  if (versions.nodes.count)
    versions.matcher = version_matcher_create(env->arena, &versions.nodes);
  return versions;
}

static bool is_at_record(const struct symbol_table *symbols, const struct symbol *symbol,
                         struct versioned_mention mention) {
  const struct input_file *file = symbols->sections->inputs.items[mention.file_id];
  return symbol_is_defined(symbol) && symbol->file_id == mention.file_id &&
         file->symbols[symbol->index].value == file->symbols[mention.index].value &&
         input_file_symbol_section(file, symbol->index) ==
             input_file_symbol_section(file, mention.index);
}

static void assign_named(const struct env *env, struct versions *versions,
                         struct versioned_mention mention, struct symbol_table *symbols) {
  const struct input_file *file = symbols->sections->inputs.items[mention.file_id];
  uint32_t id = symbols->global_ids[mention.file_id][mention.index - file->first_global];
  struct symbol *symbol = &symbols->items[id];
  const char *full = input_file_symbol_name(file, mention.index), *at = strchr(full, '@');
  if (!at || !is_at_record(symbols, symbol, mention))
    return;
  // NAME@VERSION may have become a synonym of NAME@@VERSION.
  bool is_default = !memchr(symbol_name(symbols, id).data, '@', symbol_name(symbols, id).size);
  const char *name = at + strspn(at, "@");
  if (*name && options_is_shared(env->options) &&
      !str_map_find(&versions->indices, str_from(name))) {
    if (symbol->visibility == STV_DEFAULT || symbol->visibility == STV_PROTECTED)
      diag_error(env->diag,
                 "%s: symbol %s has the undefined version %s; add it to a version script",
                 file->name, full, name);
    return;
  }
  symbol->version = *name ? define_version(env, versions, name) : VER_NDX_GLOBAL;
  symbol->version |= is_default ? 0 : VERSYM_HIDDEN;
  symbol->flags |= SYMBOL_HAS_OWN_VERSION;
  // In an object only the name can carry the version, so this record must be the one listed.
  if (options_is_relocatable(env->options) && is_default == (at[1] == '@'))
    symbol->index = mention.index;
}

// ".symver f, f@V" leaves f itself in the object, but only f@V is meant to be seen.
static void hide_plain_twin(struct versioned_mention mention, struct symbol_table *symbols) {
  const struct input_file *file = symbols->sections->inputs.items[mention.file_id];
  struct str full = str_from(input_file_symbol_name(file, mention.index));
  struct symbol *plain = &symbols->items[symbol_find(symbols, symbol_name_without_version(full))];
  if (!(plain->flags & SYMBOL_HAS_OWN_VERSION) && is_at_record(symbols, plain, mention) &&
      !strstr(full.data, "@@"))
    plain->flags |= SYMBOL_IS_LOCALIZED;
}

void versions_assign_named(const struct env *env, struct versions *versions,
                           const versioned_mention_vec *mentions, struct symbol_table *symbols) {
  vec_each (mention, mentions)
    assign_named(env, versions, *mention, symbols);
  vec_each (mention, mentions)
    hide_plain_twin(*mention, symbols);
}

void versions_export_markers(const struct env *env, const struct versions *versions,
                             struct symbol_table *symbols) {
  for (size_t i = 0; i < versions->defined.count; i++) {
    struct str name = str_from(versions->defined.items[i].name);
    if (symbols->items[symbol_find(symbols, name)].flags & SYMBOL_IN_OBJECT)
      continue; // The program has its own use for the name.
    uint32_t id =
        symbol_define(env, symbols, name,
                      (struct linker_definition){.kind = SYMBOL_ABSOLUTE, .type = STT_OBJECT});
    symbols->items[id].version = (uint16_t)(FIRST_VERSION_INDEX + i);
    symbols->items[id].flags = SYMBOL_IN_OBJECT | SYMBOL_IS_EXPORTED;
  }
}

void versions_assign_by_script(const struct versions *versions, struct symbol *symbol,
                               struct str name, byte_vec *scratch) {
  struct version_match match = version_matcher_find(versions->matcher, name, scratch);
  if (match.is_found && match.is_local)
    symbol->flags |= SYMBOL_IS_LOCALIZED;
  else if (match.is_found)
    symbol->version = versions->node_indices[match.node_index];
}

static bool is_defined(const struct symbol_table *symbols, const char *name) {
  return symbol_is_defined(&symbols->items[symbol_find(symbols, str_from(name))]);
}

void versions_check_defined(const struct env *env, const struct versions *versions,
                            const struct symbol_table *symbols) {
  vec_each (node, &versions->nodes) {
    const char *version = node->name ? node->name : "global";
    vec_each (pattern, &node->patterns) {
      bool is_exact = pattern->is_literal || !pattern->text[glob_literal_size(pattern->text)];
      if (!is_exact || pattern->is_local || pattern->is_cxx || is_defined(symbols, pattern->text) ||
          is_defined(symbols, text_format(env->arena, "%s@%s", pattern->text, version)))
        continue;
      diag_error(env->diag,
                 "the version script assigns '%s' to %s, but it is not defined; remove it, or pass "
                 "--undefined-version",
                 version, pattern->text);
    }
  }
}
