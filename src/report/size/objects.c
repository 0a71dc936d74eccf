// The owners in a size report: the linked files, their archives, and why each is linked.
#include "report/extractions.h"
#include "report/size/account.h"

static uint32_t number_library(struct size_sheet *sheet, struct str_map *numbers,
                               const char *path) {
  if (!path)
    return SIZE_NO_LIBRARY;
  uint32_t number = str_map_add(numbers, str_from(path), (uint32_t)sheet->libraries.count);
  if (number == sheet->libraries.count)
    vec_push(&sheet->libraries, (struct size_library){.name = path});
  return number;
}

static enum size_reason_kind kind_of_reason(const struct input_file *file,
                                            struct extraction extraction) {
  if (extraction.symbol_id)
    return extraction.file_id ? SIZE_REASON_REFERENCE : SIZE_REASON_OPTION;
  if (file->is_lazy)
    return SIZE_REASON_OTHER;
  return file->archive_path ? SIZE_REASON_WHOLE_ARCHIVE : SIZE_REASON_NONE;
}

const uint32_t *size_objects_find(const struct env *env, const struct symbol_table *symbols,
                                  struct size_sheet *sheet) {
  struct input_files inputs = symbols->sections->inputs;
  const struct extraction *extractions = extractions_find(env, symbols);
  uint32_t *numbers = arena_array(env->arena, uint32_t, inputs.count);
  struct str_map library_numbers = {0};
  vec_push(&sheet->objects, (struct size_object){.name = "(linker)", .library = SIZE_NO_LIBRARY});
  for (uint32_t id = 1; id < inputs.count; id++) {
    if (!symbols->global_ids[id])
      continue;
    const struct input_file *file = inputs.items[id];
    struct extraction extraction = extractions[id];
    struct size_object object = {
        .name = file->archive_path ? file->path : file->name,
        .library = number_library(sheet, &library_numbers, file->archive_path),
        .reason = {kind_of_reason(file, extraction), numbers[extraction.file_id],
                   extraction.symbol_id ? symbol_describe(env, symbols, extraction.symbol_id)
                                        : NULL}};
    numbers[id] = (uint32_t)sheet->objects.count;
    vec_push(&sheet->objects, object);
  }
  str_map_free(&library_numbers);
  return numbers;
}
