#include "output/reversed_code.h"

#include "options/parse.h"

struct reversal {
  const struct env *env;
  const struct image *image;
  const struct code_order_abi *abi;
  const struct output_buffer *buffer;
};

// The indices of a file's mapping symbols, by offset within section id, which is the key.
static keyed_id_vec list_marks(const struct reversal *reversal, uint32_t file_id) {
  const struct section_table *sections = reversal->image->sections;
  const struct input_file *file = sections->inputs.items[file_id];
  keyed_id_vec marks = {0};
  for (uint32_t index = 1; index < file->first_global; index++)
    if (elf_symbol_type(&file->symbols[index]) == STT_NOTYPE &&
        reversal->abi->unit_size(input_file_symbol_name(file, index)))
      vec_push(&marks, (struct keyed_id){file->symbols[index].value, index});
  sort_by_key(marks.items, marks.count);
  vec_each (mark, &marks)
    mark->key = symbol_of_local(sections, file_id, mark->id).section_id;
  sort_by_key(marks.items, marks.count);
  return marks;
}

// NULL unless the buffer has the input section's own bytes.
static uint8_t *bytes_of(const struct reversal *reversal, uint32_t section_id) {
  const struct image *image = reversal->image;
  return image->chunks->owners[section_id] == OWNER_INPUT &&
                 image->sections->items[section_id].data &&
                 !chunks_is_emptied(image->chunks, section_id)
             ? image_bytes(image, section_id, reversal->buffer)
             : NULL;
}

// An assembler may leave data unmarked, but a file with functions and no marks has been stripped.
static void refuse_functions(const struct reversal *reversal, uint32_t file_id) {
  const struct section_table *sections = reversal->image->sections;
  const struct input_file *file = sections->inputs.items[file_id];
  for (uint32_t index = 1; index < file->symbol_count; index++) {
    struct symbol symbol = symbol_of_local(sections, file_id, index);
    if (symbol.type != STT_FUNC || !bytes_of(reversal, symbol.section_id) ||
        !sections->items[symbol.section_id].size)
      continue;
    diag_error(reversal->env->diag,
               "%s: has no mapping symbols, so %s cannot tell the instructions of %s from data; "
               "link a copy that has not been stripped",
               file->name, reversal->abi->option, input_file_symbol_name(file, index));
    return;
  }
}

static void reverse_file(void *context, size_t number, unsigned worker UNUSED) {
  const struct reversal *reversal = context;
  const struct section_table *sections = reversal->image->sections;
  uint32_t file_id = (uint32_t)number;
  const struct input_file *file = sections->inputs.items[file_id];
  if (!file_id || !sections->objects[file_id].ids)
    return;
  keyed_id_vec marks = list_marks(reversal, file_id);
  if (!marks.count)
    refuse_functions(reversal, file_id);
  for (size_t i = 0; i < marks.count; i++) {
    const struct keyed_id *mark = &marks.items[i];
    uint8_t *bytes = bytes_of(reversal, (uint32_t)mark->key);
    uint64_t start = file->symbols[mark->id].value, end = sections->items[mark->key].size;
    if (i + 1 < marks.count && mark[1].key == mark->key)
      end = min_u64(end, file->symbols[mark[1].id].value);
    if (bytes && start < end)
      code_order_reverse(bytes + start, end - start,
                         reversal->abi->unit_size(input_file_symbol_name(file, mark->id)));
  }
  vec_free(&marks);
}

void reversed_code_write(const struct tables *tables, const struct thunk_writer *thunks,
                         const struct output_buffer *buffer) {
  const struct env *env = tables->env;
  const struct image *image = &tables->image;
  const struct code_order_abi *abi = env->target->code_order;
  if (!abi || !options_target_flag(env->options, abi->option, NULL))
    return;
  pool_for(env->pool, image->sections->inputs.count, reverse_file,
           &(struct reversal){env, image, abi, buffer});
  thunk_writer_reverse_islands(thunks, abi, buffer);
  // Each of the linker's own sections of code is in one instruction set, and has no data.
  added_symbol_vec marks = tables_list_mapping_symbols(tables);
  vec_each (mark, &marks) {
    uint8_t *bytes = image_bytes(image, mark->section_id, buffer);
    if (bytes)
      code_order_reverse(bytes, image->chunks->sizes[mark->section_id], abi->unit_size(mark->name));
  }
  vec_free(&marks);
}
