#include "symbols/remnants.h"

#include "base/reader.h"
#include "input/archive.h"
#include "symbols/symbol.h"

struct search {
  const struct env *env;
  const struct str_map *numbers;
  const char **lines;
  bool *is_defined; // Somewhere, though that did not serve.
};

static void note_definitions(const struct search *search, const struct input_file *file) {
  for (uint32_t index = file->first_global; index < file->symbol_count; index++) {
    if (file->symbols[index].section_index == SHN_UNDEF)
      continue;
    struct str name = symbol_name_without_version(str_from(input_file_symbol_name(file, index)));
    const uint32_t *number = str_map_find(search->numbers, name);
    if (number)
      search->is_defined[*number] = true;
  }
}

static void note(const struct search *search, const char *name, const char *path,
                 const char *problem) {
  const uint32_t *number = str_map_find(search->numbers, str_from(name));
  if (number && !search->lines[*number] && !search->is_defined[*number])
    search->lines[*number] =
        text_format(search->env->arena, "%s %s; it may be damaged, so rebuild it", path, problem);
}

static void search_index(const struct search *search, const struct mapped_file *archive) {
  struct str names = archive_indexed_names(archive);
  for (struct reader in = reader_over(names.data, names.size, false); reader_left(&in);)
    note(search, reader_text(&in), archive->path,
         "lists it in its index, but has no member that defines it");
}

static void search_strings(const struct search *search, const struct input_file *file) {
  struct str names = file->symbol_names;
  bool *is_used = memory_alloc_zeroed(names.size + 1, sizeof *is_used);
  for (uint32_t index = 0; index < file->symbol_count; index++)
    is_used[min_u64(file->symbols[index].name, names.size)] = true;
  // LLVM keeps the names of sections in the same table.
  for (uint32_t index = 0; names.data == file->section_names.data && index < file->section_count;
       index++)
    is_used[min_u64(file->sections[index].name, names.size)] = true;
  for (size_t offset = 0; offset < names.size; offset += strlen(names.data + offset) + 1)
    if (!is_used[offset])
      note(search, names.data + offset, file->name, "holds the name, but no symbol for it");
  memory_free(is_used);
}

const char **remnants_find(const struct env *env, struct input_files inputs,
                           const struct str_map *numbers) {
  struct search search = {env, numbers, arena_array(env->arena, const char *, numbers->count),
                          arena_array(env->arena, bool, numbers->count)};
  for (uint32_t id = 1; id < inputs.count; id++)
    note_definitions(&search, inputs.items[id]);
  for (uint32_t id = 1; id < inputs.count; id++) {
    const struct input_file *file = inputs.items[id];
    if (file->source != SOURCE_ITSELF)
      continue;
    search_strings(&search, file);
    if (file->archive_path && file->container != inputs.items[id - 1]->container &&
        archive_has_magic(file->container))
      search_index(&search, file->container);
  }
  return search.lines;
}
