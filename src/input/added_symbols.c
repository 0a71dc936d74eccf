#include "input/added_symbols.h"

enum { EXTENDED_INDEX_SIZE = 4 };

static void *copy_with_room(struct arena *arena, const void *old, size_t size, size_t added_size) {
  uint64_t *copy = arena_array(arena, uint64_t, (size + added_size) / sizeof *copy + 1);
  return size ? memcpy(copy, old, size) : copy;
}

struct added_symbols added_symbols_begin(struct arena *arena, struct input_file *file,
                                         size_t record_count, size_t names_size) {
  struct added_symbols added = {.file = file};
  size_t count = file->symbol_count;
  file->symbols = added.records = copy_with_room(
      arena, file->symbols, count * sizeof *file->symbols, record_count * sizeof *file->symbols);
  if (file->extended_indices)
    file->extended_indices = added.extended_indices =
        copy_with_room(arena, file->extended_indices, count * EXTENDED_INDEX_SIZE,
                       record_count * EXTENDED_INDEX_SIZE);
  if (names_size)
    file->symbol_names.data = added.names =
        copy_with_room(arena, file->symbol_names.data, file->symbol_names.size, names_size);
  return added;
}

uint32_t added_symbols_copy(const struct added_symbols *added, uint32_t model_index) {
  uint32_t index = added->file->symbol_count++;
  added->records[index] = added->records[model_index];
  if (added->extended_indices)
    memcpy(added->extended_indices + (size_t)index * EXTENDED_INDEX_SIZE,
           added->extended_indices + (size_t)model_index * EXTENDED_INDEX_SIZE,
           EXTENDED_INDEX_SIZE);
  return index;
}

uint32_t added_symbols_name(const struct added_symbols *added, struct str head, const char *tail) {
  size_t offset = added->file->symbol_names.size, tail_size = strlen(tail) + 1;
  memcpy(mempcpy(added->names + offset, head.data, head.size), tail, tail_size);
  added->file->symbol_names.size += head.size + tail_size;
  return (uint32_t)offset;
}
