#include "symbols/library_needs.h"

#include "base/atomic.h"
#include "base/str_map.h"
#include "input/shared_library.h"
#include "options/options.h"
#include "symbols/causes.h"

static struct str name_at(const struct input_file *file, uint32_t index) {
  return str_from(input_file_string(file->symbol_names, file->symbols[index].name));
}

struct dependencies library_needs_follow(const struct env *env, const struct script *script,
                                         struct symbol_table *symbols, const id_vec *needed) {
  const struct options *options = env->options;
  bool exports_anyway = options_is_shared(options) || options->exports_all;
  if (options->is_named_lld || (exports_anyway && options->undefined_in_libraries == REPORT_IGNORE))
    return (struct dependencies){0};
  return dependencies_find(env, script, symbols->sections->inputs, needed);
}

// A reference that resolution did not meet. A further library, or an old version, still may.
struct open_reference {
  const struct input_file *file;
  struct str name;
  uint32_t symbol_id;
};

struct check {
  const struct env *env;
  const struct symbol_table *symbols;
  VEC(const struct input_file *) libraries;
  struct str_map sonames; // Of the inputs.
  VEC(struct open_reference) references;
  struct str_map name_numbers;
  uint8_t *is_met; // By name number.
};

// `ids` is NULL for a library that is no input.
static void collect_references(struct check *check, const struct input_file *file,
                               const uint32_t *ids) {
  for (uint32_t index = file->first_global; index < file->symbol_count; index++) {
    const struct elf_symbol *record = &file->symbols[index];
    if (record->section_index != SHN_UNDEF || elf_symbol_binding(record) == STB_WEAK)
      continue;
    uint32_t id =
        ids ? ids[index - file->first_global] : symbol_find(check->symbols, name_at(file, index));
    const struct symbol *symbol = &check->symbols->items[id];
    if (symbol->kind == SYMBOL_IMPORTED || (symbol->flags & SYMBOL_IS_EXPORTED))
      continue;
    vec_push(&check->references, (struct open_reference){file, name_at(file, index), id});
    str_map_add(&check->name_numbers, name_at(file, index), (uint32_t)check->name_numbers.count);
  }
}

static bool needs_only_inputs(const struct check *check, const struct input_file *file) {
  vec_each (soname, &file->library->needed)
    if (!str_map_find(&check->sonames, str_from(*soname)))
      return false;
  return true;
}

static void find_definitions(void *context, size_t number, unsigned worker) {
  (void)worker;
  const struct check *check = context;
  const struct input_file *file = check->libraries.items[number];
  for (uint32_t index = file->first_global; index < file->symbol_count; index++) {
    if (file->symbols[index].section_index == SHN_UNDEF)
      continue;
    const uint32_t *name_number = str_map_find(&check->name_numbers, name_at(file, index));
    if (name_number)
      relaxed_store(&check->is_met[*name_number], true);
  }
}

static void report(const struct check *check, struct causes *causes,
                   const struct open_reference *reference) {
  const struct env *env = check->env;
  const struct symbol *symbol = &check->symbols->items[reference->symbol_id];
  bool is_error = env->options->undefined_in_libraries == REPORT_ERROR;
  const char *user = text_format(env->arena, "referenced by %s", reference->file->name);
  if (symbol_is_defined(symbol))
    (is_error ? diag_error : diag_warning)(
        env->diag, "undefined symbol: %s\n  %s\n  %s defines it, but as hidden or local",
        symbol_describe_name(env, reference->name), user,
        check->symbols->sections->inputs.items[symbol->file_id]->name);
  else
    causes_report(causes, is_error, reference->name, user,
                  "add the library that defines it, or pass --allow-shlib-undefined");
}

static void report_unmet(struct check *check) {
  check->is_met = arena_array(check->env->arena, uint8_t, check->name_numbers.count);
  pool_for(check->env->pool, check->libraries.count, find_definitions, check);
  vec_each (name, &check->env->options->tolerated_symbols) {
    const uint32_t *name_number = str_map_find(&check->name_numbers, str_from(*name));
    if (name_number)
      check->is_met[*name_number] = true;
  }
  struct causes *causes = causes_create(check->env, check->symbols);
  vec_each (reference, &check->references)
    if (!check->is_met[*str_map_find(&check->name_numbers, reference->name)])
      report(check, causes, reference);
}

void library_needs_check(const struct env *env, const struct symbol_table *symbols,
                         const id_vec *needed, const struct dependencies *indirect) {
  if (env->options->undefined_in_libraries == REPORT_IGNORE)
    return;
  vec_each (library, &indirect->missing)
    diag_warning(env->diag,
                 "%s: cannot find %s, which it needs; name its directory with -rpath-link, or pass "
                 "--allow-shlib-undefined",
                 library->user->name, library->name);
  bool is_complete = !env->options->is_named_lld && !indirect->missing.count;
  struct input_files inputs = symbols->sections->inputs;
  struct check check = {.env = env, .symbols = symbols};
  for (uint32_t id = 1; id < inputs.count; id++) {
    if (inputs.items[id]->kind == FILE_SHARED) {
      vec_push(&check.libraries, inputs.items[id]);
      str_map_add(&check.sonames, str_from(inputs.items[id]->library->soname), id);
    }
  }
  vec_each (id, needed)
    if (is_complete || needs_only_inputs(&check, inputs.items[*id]))
      collect_references(&check, inputs.items[*id], symbols->global_ids[*id]);
  vec_each (file, &indirect->files) {
    vec_push(&check.libraries, *file);
    if (is_complete)
      collect_references(&check, *file, NULL);
  }
  if (check.references.count)
    report_unmet(&check);
  vec_free(&check.libraries);
  vec_free(&check.references);
  str_map_free(&check.sonames);
  str_map_free(&check.name_numbers);
}
