#include "symbols/exports.h"

#include "input/search.h"
#include "options/options.h"
#include "symbols/interposers.h"
#include "symbols/libraries.h"
#include "symbols/versioned_names.h"

enum { SYMBOLS_PER_TASK = 256 }; // Each may have to be demangled.

struct choosing {
  const struct options *options;
  struct symbol_table *symbols;
  const struct exports *exports;
  const struct version_matcher *listed; // Dynamic lists and --export-dynamic-symbol, or NULL.
};

// A static image that asks for exports and for no interpreter, such as a kernel, loads modules
// itself, and finds its own symbols through .dynsym.
bool exports_output_is_dynamic(const struct env *env, struct input_files inputs) {
  const struct options *options = env->options;
  return options_is_pic(options) || libraries_are_among(inputs) ||
         (options->dynamic.no_linker && options->policy.makes_tables &&
          (options->exports.all || options_lists_symbols(options)));
}

static const struct version_matcher *read_dynamic_lists(const struct env *env,
                                                        const struct script *script) {
  const struct options *options = env->options;
  if (!options_lists_symbols(options))
    return NULL;
  version_node_vec *nodes = arena_new(env->arena, version_node_vec);
  text_vec directories = search_directories(env, script);
  struct script_source source;
  const text_vec *const path_lists[] = {&options->exports.dynamic_lists,
                                        &options->exports.symbol_lists};
  for (size_t i = 0; i < COUNT_OF(path_lists); i++)
    vec_each (path, path_lists[i])
      if (search_script_source(env, &directories, *path, "the dynamic list", &source))
        script_parse_dynamic_list(env, &source, nodes);
  vec_free(&directories);

  struct version_node node = {0};
  vec_each (text, &options->exports.symbols)
    vec_push(&node.patterns, (struct symbol_pattern){.text = *text});
  vec_each (text, &options->exports.listed_patterns)
    vec_push(&node.patterns, (struct symbol_pattern){.text = *text});
  vec_push(nodes, node);
  return version_matcher_create(env->arena, nodes, false);
}

// "libz" stands for "libz.a" too.
static bool names_archive(const struct str_map *names, const char *archive_path) {
  struct str name = str_from(text_base_name(archive_path));
  bool has_suffix = name.size > 2 && text_equal(name.data + name.size - 2, ".a");
  return str_map_find(names, STR("ALL")) || str_map_find(names, name) ||
         (has_suffix && str_map_find(names, (struct str){name.data, name.size - 2}));
}

static const uint8_t *find_excluded_files(const struct env *env, struct input_files inputs) {
  uint8_t *is_excluded = arena_array(env->arena, uint8_t, inputs.count);
  struct str_map names = {0};
  vec_each (name, &env->options->exports.exclude_libs)
    str_map_add(&names, str_from(*name), 0);
  for (uint32_t id = 1; id < inputs.count && names.count; id++)
    is_excluded[id] =
        inputs.items[id]->archive_path && names_archive(&names, inputs.items[id]->archive_path);
  str_map_free(&names);
  return is_excluded;
}

// In a library, a dynamic list names the symbols that may still be interposed. With
// -Bsymbolic-functions, as Qt has it, variables still may be, since programs copy them.
// Thread-local ones always may: GNU ld and lld both leave their module to the loader.
static bool binds_to_itself(const struct options *options, const struct symbol *symbol) {
  bool is_function = symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC;
  bool is_weak = symbol->binding == STB_WEAK;
  enum symbolic_binding symbolic = options->exports.symbolic;
  if (options_has_dynamic_list(options) && symbolic != SYMBOLIC_FUNCTIONS &&
      symbol->type != STT_TLS)
    symbolic = SYMBOLIC_ALL;
  // The loader must be free to pick one instance of a unique symbol.
  if (symbol->binding == STB_GNU_UNIQUE)
    return false;
  return symbolic == SYMBOLIC_ALL || (symbolic == SYMBOLIC_NON_WEAK && !is_weak) ||
         (symbolic == SYMBOLIC_FUNCTIONS && is_function) ||
         (symbolic == SYMBOLIC_NON_WEAK_FUNCTIONS && is_function && !is_weak);
}

static bool is_in_list(const struct choosing *choosing, uint32_t id, byte_vec *scratch) {
  if (!choosing->listed)
    return false;
  uint8_t type = choosing->symbols->items[id].type;
  struct str name = symbol_name_without_version(symbol_name(choosing->symbols, id));
  return (choosing->options->exports.dynamic_list_data &&
          (type == STT_OBJECT || type == STT_COMMON)) ||
         version_matcher_find(choosing->listed, name, scratch).is_found;
}

static void choose_for_definition(const struct choosing *choosing, uint32_t id, byte_vec *scratch) {
  const struct options *options = choosing->options;
  const struct versions *versions = &choosing->exports->versions;
  struct symbol *symbol = &writable(choosing->symbols->items)[id];
  if (symbol_is_hidden(symbol))
    return;
  if (!(symbol->flags & SYMBOL_HAS_OWN_VERSION)) {
    if (choosing->exports->is_excluded[symbol->file_id])
      symbol->flags |= SYMBOL_IS_LOCALIZED;
    else if (versions->matcher)
      versions_assign_by_script(versions, symbol, symbol_name(choosing->symbols, id), scratch);
  }
  if ((symbol->flags & SYMBOL_IS_LOCALIZED) || !choosing->exports->is_dynamic)
    return;

  if (symbol->version == VER_NDX_GLOBAL && versions->default_index)
    symbol->version = versions->default_index;
  bool is_listed = is_in_list(choosing, id, scratch);
  bool is_shared = options_is_shared(options);
  if (is_shared || options->exports.all || is_listed ||
      (symbol->binding == STB_GNU_UNIQUE && choosing->exports->has_libraries))
    symbol->flags |= SYMBOL_IS_EXPORTED;
  if (is_shared && symbol->visibility == STV_DEFAULT &&
      (is_listed || !binds_to_itself(options, symbol)))
    symbol->flags |= SYMBOL_IS_PREEMPTIBLE;
}

// A program that loads no library cannot gain a definition later, and a static PIE's start-up code
// cannot look one up.
static bool is_left_to_loader(const struct choosing *choosing, uint32_t id) {
  const struct options *options = choosing->options;
  const struct symbol *symbol = &choosing->symbols->items[id];
  if (symbol->visibility != STV_DEFAULT || !choosing->exports->is_relocated)
    return false;
  if (options_is_shared(options))
    return symbol->binding != STB_WEAK || options->symbols.dynamic_undefined_weak != CHOICE_NO;
  // No library defines this NAME@VERSION, so .gnu.version_r cannot hold the loader to the version.
  if (symbol->binding == STB_WEAK &&
      versioned_names_has_version(symbol_name(choosing->symbols, id)))
    return false;
  if (symbol->binding == STB_WEAK && options->symbols.dynamic_undefined_weak != CHOICE_DEFAULT)
    return options->symbols.dynamic_undefined_weak == CHOICE_YES &&
           !(options->dynamic.no_linker && options->input.is_static);
  return choosing->exports->has_libraries;
}

static void choose_range(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct choosing *choosing = context;
  byte_vec scratch = {0};
  for (uint32_t id = (uint32_t)begin; id < end; id++) {
    struct symbol *symbol = &writable(choosing->symbols->items)[id];
    if (symbol_is_defined(symbol))
      choose_for_definition(choosing, id, &scratch);
    else if (symbol->kind == SYMBOL_IMPORTED ||
             (symbol->kind == SYMBOL_UNDEFINED && is_left_to_loader(choosing, id)))
      symbol->flags |= SYMBOL_IS_PREEMPTIBLE;
  }
  vec_free(&scratch);
}

// RISC-V's psABI: the loader sets gp from this symbol before it runs the program's resolvers.
static void export_small_data_base(const struct env *env, struct symbol_table *symbols) {
  if (!env->target->small_data.is_optional || !options_relaxes_small_data(env->options))
    return;
  struct symbol *base =
      &writable(symbols->items)[symbol_find(symbols, str_from(env->target->small_data.symbol))];
  if (symbol_is_defined(base)) {
    base->flags = (base->flags & ~SYMBOL_IS_LOCALIZED) | SYMBOL_IS_EXPORTED;
    base->visibility = STV_DEFAULT;
    base->version = VER_NDX_GLOBAL;
  }
}

const struct exports *exports_choose(const struct env *env, const struct script *script,
                                     struct loaded_libraries libraries,
                                     struct symbol_table *symbols) {
  struct input_files inputs = symbols->sections->inputs;
  struct exports *exports = arena_new(env->arena, struct exports);
  exports->is_dynamic = exports_output_is_dynamic(env, inputs);
  exports->has_libraries = libraries_are_among(inputs);
  exports->is_relocated = options_is_pic(env->options) || exports->has_libraries;
  exports->is_excluded = find_excluded_files(env, inputs);
  exports->needed = libraries.needed;
  exports->indirect = libraries.indirect;
  exports->versions = versions_read(env, script);
  struct choosing choosing = {env->options, symbols, exports, read_dynamic_lists(env, script)};
  if (diag_failed(env->diag))
    return exports;

  vec_each (name, &env->options->symbols.ignore_unresolved) {
    uint32_t id = symbol_find(symbols, str_from(*name));
    writable(symbols->items)[id].flags |= id ? SYMBOL_MAY_BE_MISSING : 0;
  }
  versions_assign_named(env, &exports->versions, exports->is_excluded, symbols);
  pool_for_ranges(env->pool, symbols->count, SYMBOLS_PER_TASK, choose_range, &choosing);
  if (exports->has_libraries && !diag_failed(env->diag))
    interposers_export(env, &exports->versions, &exports->indirect, symbols);
  if (exports->is_dynamic)
    export_small_data_base(env, symbols);
  if (exports->is_dynamic && env->options->policy.exports_gnu_symbols)
    versions_export_markers(env, &exports->versions, symbols);
  return exports;
}

void exports_check(const struct env *env, const struct exports *exports,
                   const struct symbol_table *symbols) {
  if (diag_failed(env->diag))
    return;
  if (!env->options->exports.undefined_version)
    versions_check_defined(env, &exports->versions, symbols);
  library_needs_check(env, symbols, &exports->needed, &exports->indirect);
}
