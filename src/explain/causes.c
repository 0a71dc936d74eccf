#include "explain/causes.h"

#include <ar.h>
#include <sys/stat.h>

#include "base/demangle.h"
#include "explain/lookalikes.h"
#include "explain/providers.h"
#include "explain/remnants.h"
#include "explain/source_map.h"
#include "input/ir.h"
#include "input/shared_library.h"
#include "options/options.h"

enum { PROVIDERS_SHOWN = 3 };

struct causes {
  const struct env *env;
  const struct symbol_table *symbols;
  struct str_map numbers; // Of the names without their versions.
  VEC(struct str) names;
  struct input_files searched; // The link's files under their own ids, and then any IR.
  // NULL until the search has run; then by number.
  const struct lookalike *lookalikes;
  const char **provider_lines;
  const char **remnant_lines; // Sought only when nothing else explains a name.
  const char *empty_input;    // Or NULL.
};

struct causes *causes_create(const struct env *env, const struct symbol_table *symbols) {
  return arena_copy(env->arena, &(struct causes){.env = env, .symbols = symbols}, 1,
                    sizeof(struct causes));
}

void causes_add(struct causes *causes, struct str name) {
  name = symbol_name_without_version(name);
  uint32_t number = (uint32_t)causes->names.count;
  if (str_map_add(&causes->numbers, name, number) == number)
    vec_push(&causes->names, name);
}

static bool is_main(struct str name) {
  return str_equal(name, STR("main"));
}

// Such as libm-2.36.a after libm.so, or the same library again.
static bool is_variant_of(const struct provider *provider, const struct provider *earlier) {
  const char *rest = text_after(provider->library, earlier->library);
  return rest && (!*rest || *rest == '-' || *rest == '_');
}

static void word_providers(struct causes *causes) {
  const struct env *env = causes->env;
  provider_vec providers = providers_find(env, causes->names.items, &causes->numbers);
  const struct provider *last = NULL;
  size_t shown_count = 0;
  vec_each (provider, &providers) {
    const char **lines = &causes->provider_lines[provider->name_number];
    if (!*lines)
      shown_count = 0;
    else if (shown_count == PROVIDERS_SHOWN || is_variant_of(provider, last))
      continue;
    *lines = text_format(env->arena, "%s\n  %s defines it; add -l%s", *lines ? *lines : "",
                         provider->path, provider->library);
    last = provider;
    shown_count++;
  }
  vec_free(&providers);
}

// For the names that no library in the search path defines.
static void word_indirect_library(struct causes *causes, const struct input_file *library) {
  for (uint32_t index = library->first_global; index < library->symbol_count; index++) {
    const uint32_t *number =
        str_map_find(&causes->numbers, str_from(input_file_symbol_name(library, index)));
    if (!number || causes->provider_lines[*number] ||
        library->symbols[index].section_index == SHN_UNDEF ||
        (shared_library_version_index(library, index) & VERSYM_HIDDEN))
      continue;
    causes->provider_lines[*number] = text_format(
        causes->env->arena,
        "\n  %s defines it, but only another library needs that one; add it to the link",
        library->name);
  }
}

// glibc installs archives without members, such as libpthread.a, on purpose.
static bool is_empty(const char *path, off_t size) {
  bool is_installed = strstr(path, "/usr/") || text_after(path, "/lib");
  const char *extension = strrchr(path, '.');
  return size == 0 || (size == SARMAG && extension && text_equal(extension, ".a") && !is_installed);
}

// An empty file is a valid script, but more often what an interrupted compiler or ar left.
static const char *find_empty_input(const struct options *options) {
  struct stat status;
  vec_each (input, &options->input.files)
    if (input->kind == ARGUMENT_FILE && stat(input->text, &status) == 0 &&
        S_ISREG(status.st_mode) && is_empty(input->text, status.st_size))
      return input->text;
  return NULL;
}

// Includes the IR files: LTO drops unused definitions, and so the one that a misspelt name meant.
static struct input_files files_to_search(struct arena *arena, const struct symbol_table *symbols) {
  struct input_files earlier = symbols->inputs_before_lto;
  input_file_list all = {0};
  vec_append(&all, &symbols->sections->inputs);
  for (uint32_t id = 1; id < earlier.count; id++)
    if (ir_is_source_of(earlier.items[id]))
      vec_push(&all, earlier.items[id]);
  return input_files_of_list(arena, &all);
}

static void search(struct causes *causes) {
  const struct env *env = causes->env;
  causes->empty_input = find_empty_input(env->options);
  causes->searched = files_to_search(env->arena, causes->symbols);
  causes->lookalikes =
      lookalikes_find(env, causes->searched, causes->names.items, &causes->numbers);
  causes->provider_lines = arena_array(env->arena, const char *, causes->names.count);
  word_providers(causes);
  for (uint32_t i = 0; i < causes->symbols->indirect_libraries.count; i++)
    word_indirect_library(causes, causes->symbols->indirect_libraries.items[i]);
}

static const char *word_lookalike(const struct causes *causes, struct lookalike lookalike) {
  const struct env *env = causes->env;
  const struct section_table *sections = causes->symbols->sections;
  const struct input_file *file = causes->searched.items[lookalike.file_id];
  if (lookalike.likeness == LIKE_HIDDEN_IN_LIBRARY)
    return text_format(env->arena,
                       "\n  %s defines it, but does not export it; give it default visibility, and "
                       "list it in any version script",
                       file->name);
  const char *line = ir_is_source_of(file) ? NULL
                                           : source_map_definition(env, sections, lookalike.file_id,
                                                                   lookalike.symbol_index);
  const char *place = line ? text_format(env->arena, "%s (%s)", line, file->name) : file->name;
  if (lookalike.likeness == LIKE_LOCAL)
    return text_format(
        env->arena, "\n  %s defines it, but as local to that file; drop static, or make it extern",
        place);
  static const char *const remedies[LIKE_NOTHING] = {
      [LIKE_OTHER_VERSION] = "which is another version; build against that one, or name it with "
                             ".symver",
      [LIKE_C_DEFINITION] = "with C linkage; declare it extern \"C\"",
      [LIKE_CXX_DEFINITION] = "with C++ linkage; define it extern \"C\"",
      [LIKE_OTHER_SIGNATURE] = "with another signature; make the declaration and the definition "
                               "agree",
      [LIKE_OTHER_SCOPE] = "in another class or namespace; make the declaration and the definition "
                           "agree",
      [LIKE_OTHER_SPELLING] = "which is spelt nearly the same; did you mean that?",
  };
  uint32_t index = lookalike.symbol_index;
  const char *name = symbol_describe_name(env, str_from(input_file_symbol_name(file, index)));
  const char *version = file->library ? shared_library_version_name(file, index) : NULL;
  if (version && lookalike.likeness == LIKE_OTHER_VERSION)
    name = text_format(env->arena, "%s@%s", name, version);
  return text_format(env->arena, "\n  %s defines %s, %s", place, name,
                     remedies[lookalike.likeness]);
}

// For main, and the names that a compiler or the linker makes up.
static const char *remedy_by_name(struct str name) {
  if (is_main(name))
    return "define main; or pass -c to compile only, or -shared to make a library";
  static const char bound_remedy[] = "it needs an output section with the rest of the name; under "
                                     "-z start-stop-gc, retain or KEEP "
                                     "that section's contents";
  static const struct {
    const char *prefix, *remedy;
  } remedies[] = {
      {"_ZTV", "a vtable goes with the first virtual function of its class that is not inline; "
               "define that function"},
      {"_ZTI", "define the first virtual function of the class that is not inline, in a file "
               "without -fno-rtti"},
      {"__real_", "pass --wrap for the rest of the name"},
      {"__start_", bound_remedy},
      {"__stop_", bound_remedy},
  };
  for (size_t i = 0; i < COUNT_OF(remedies); i++) {
    size_t size = strlen(remedies[i].prefix);
    if (name.size > size && memcmp(name.data, remedies[i].prefix, size) == 0)
      return remedies[i].remedy;
  }
  return NULL;
}

// Definitions that C++ lets one forget.
static const char *remedy_by_kind(struct arena *arena, struct str name) {
  byte_vec scratch = {0};
  const char *bare = str_to_text(arena, demangle_name_into(&scratch, name));
  bool has_parameters = !str_equal(demangle_into(&scratch, name), str_from(bare));
  vec_free(&scratch);
  const char *opening = strchr(bare, '<'), *operator= strstr(bare, "operator");
  if (opening && !(operator&& operator<opening))
    return "define the template where its users see it, as in a header, or instantiate it "
           "explicitly";
  if (!has_parameters && strstr(bare, "::") && !strchr(bare, ' '))
    return "a static member or an extern variable also needs a definition, in one source file";
  return NULL;
}

// A hint that names an empty or damaged input which may have lost the symbol's definition, or NULL.
static const char *blame_input(struct causes *causes, uint32_t number) {
  if (causes->empty_input)
    return text_format(causes->env->arena, "%s is empty; rebuild it", causes->empty_input);
  if (!causes->remnant_lines)
    causes->remnant_lines = remnants_find(causes->env, causes->searched, &causes->numbers);
  return causes->remnant_lines[number];
}

const char *causes_explain(struct causes *causes, struct str name, const char *usual_remedy) {
  struct arena *arena = causes->env->arena;
  if (!causes->lookalikes)
    search(causes);
  uint32_t number = *str_map_find(&causes->numbers, symbol_name_without_version(name));
  struct lookalike lookalike = causes->lookalikes[number];
  // Some libraries have a main, but hardly the one that is missed.
  const char *providers = is_main(name) ? NULL : causes->provider_lines[number];
  if (lookalike.likeness == LIKE_OTHER_VERSION)
    return word_lookalike(causes, lookalike);
  if (lookalike.likeness < (providers ? LIKE_OTHER_SCOPE : LIKE_NOTHING))
    return text_format(arena, "%s%s", word_lookalike(causes, lookalike),
                       providers ? providers : "");
  if (providers)
    return providers;
  const char *remedy = blame_input(causes, number);
  if (!remedy)
    remedy = remedy_by_name(name);
  if (!remedy)
    remedy = remedy_by_kind(arena, name);
  return text_format(arena, "\n  %s", remedy ? remedy : usual_remedy);
}

struct plain_report {
  struct causes *causes;
  struct str name;
  const char *usual_remedy;
};

static const char *add_causes(const void *context, const char *summary) {
  const struct plain_report *report = context;
  return text_format(report->causes->env->arena, "%s%s", summary,
                     causes_explain(report->causes, report->name, report->usual_remedy));
}

void causes_report(struct causes *causes, bool is_error, struct str name, const char *user,
                   const char *usual_remedy) {
  const struct env *env = causes->env;
  struct plain_report report = {causes, name, usual_remedy};
  causes_add(causes, name);
  diag_report(env->diag, is_error, (struct diag_details){add_causes, &report, sizeof report, false},
              "undefined symbol: %s\n  %s", symbol_describe_name(env, name), user);
}
