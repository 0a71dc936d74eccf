#include "input/wanted_libraries.h"

#include "base/str_map.h"
#include "input/load.h"
#include "input/search.h"

struct wishes {
  const struct env *env;
  text_vec directories;
  struct str_map names;
  mapped_file_vec found;
};

static void seek_library(struct wishes *wishes, const struct input_file *user, const char *name) {
  const struct env *env = wishes->env;
  uint32_t number = (uint32_t)wishes->names.count;
  if (!*name || str_map_add(&wishes->names, str_from(name), number) != number)
    return;
  const struct mapped_file *file = search_wanted_library(env, &wishes->directories, name);
  if (file)
    vec_push(&wishes->found, file);
  else if (env->options->links_wanted_libraries == CHOICE_YES)
    diag_error(env->diag,
               "%s: cannot find the library %s that it asks for; name its directory with -L, or "
               "pass --no-dependent-libraries",
               user->name, name);
}

static void read_wishes(struct wishes *wishes, const struct input_file *file, uint32_t index) {
  const char *names = (const char *)input_file_contents(wishes->env, file, index);
  uint64_t size = file->sections[index].size;
  if (!names)
    return;
  if (size && names[size - 1] != '\0') {
    input_file_damaged(wishes->env, file, "its list of dependent libraries has no end");
    return;
  }
  for (const char *name = names; name < names + size; name += strlen(name) + 1)
    seek_library(wishes, file, name);
}

static mapped_file_vec find_wanted(const struct env *env, const struct script *script,
                                   const struct section_table *sections) {
  struct wishes wishes = {.env = env};
  for (uint32_t id = 1; id < sections->inputs.count; id++) {
    if (!sections->files[id].wants_libraries)
      continue;
    if (!wishes.directories.count)
      wishes.directories = search_directories(env, script);
    const struct input_file *file = sections->inputs.items[id];
    for (uint32_t index = 1; index < file->section_count; index++)
      if (file->sections[index].type == SHT_LLVM_DEPENDENT_LIBRARIES)
        read_wishes(&wishes, file, index);
  }
  vec_free(&wishes.directories);
  str_map_free(&wishes.names);
  return wishes.found;
}

// Appends the candidates that `gathered` lacks, and returns a view of those.
static gathered_file_vec admit_new(const gathered_file_vec *candidates,
                                   gathered_file_vec *gathered) {
  struct str_map paths = {0};
  vec_each (entry, gathered)
    str_map_add(&paths, str_from(entry->file->path), 0);
  size_t first = gathered->count;
  vec_each (entry, candidates) {
    size_t known_count = paths.count;
    str_map_add(&paths, str_from(entry->file->path), 0);
    entry->position = POSITION_LAST;
    if (paths.count > known_count)
      vec_push(gathered, *entry);
  }
  str_map_free(&paths);
  return (gathered_file_vec){gathered->items + first, gathered->count - first, 0};
}

bool wanted_libraries_add(struct env *env, target_list targets, const struct script *script,
                          const struct section_table *sections, gathered_file_vec *gathered,
                          struct input_files *inputs) {
  const struct options *options = env->options;
  if (options->links_wanted_libraries == CHOICE_NO || options_is_relocatable(options))
    return false;
  mapped_file_vec wanted = find_wanted(env, script, sections);
  if (!wanted.count)
    return false;
  // GNU ld would not link them at all, so unasked they leave no trace unless they are used.
  struct input_flags flags = {.is_static = options->is_static,
                              .is_as_needed = options->links_wanted_libraries == CHOICE_DEFAULT};
  gathered_file_vec candidates = gather_libraries(env, targets, script, &wanted, flags);
  gathered_file_vec added = admit_new(&candidates, gathered);
  if (added.count)
    *inputs = load_more_inputs(env, targets, script, &added, *inputs);
  vec_free(&candidates);
  vec_free(&wanted);
  return added.count && !diag_failed(env->diag);
}
