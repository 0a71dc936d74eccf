#include "output/raw_binary.h"

#include <inttypes.h>

// Anything larger comes from sections in distant memories, and is nearly all gap.
enum { IMAGE_SIZE_LIMIT_LOG2 = 32 };

static bool is_in_image(const struct output_section *output) {
  return (output->flags & SHF_ALLOC) && output->type != SHT_NOBITS && output->size;
}

struct output_file *raw_binary_write(const struct env *env, const struct placement *placement,
                                     const uint8_t *elf_file, const char *path) {
  const struct output_section *none = placement->outputs, *first = none, *last = none;
  vec_each (id, &placement->file_order) {
    const struct output_section *output = &placement->outputs[*id];
    if (!is_in_image(output))
      continue;
    if (first == none || output->load_addr < first->load_addr)
      first = output;
    if (last == none || output->load_addr + output->size - 1 > last->load_addr + last->size - 1)
      last = output;
  }
  uint64_t size = last->load_addr - first->load_addr + last->size;
  if (!range_fits(last->load_addr - first->load_addr, last->size, 1ULL << IMAGE_SIZE_LIMIT_LOG2)) {
    diag_error(env->diag,
               "%s: a raw image from %s at %#" PRIx64 " to %s at %#" PRIx64
               " would be larger than 2^%d bytes; load them closer together with AT",
               path, first->name, first->load_addr, last->name, last->load_addr,
               IMAGE_SIZE_LIMIT_LOG2);
    return NULL;
  }
  struct output_file *file = output_file_create(env, path, size, true);
  if (!file)
    return NULL;
  vec_each (id, &placement->file_order) {
    const struct output_section *output = &placement->outputs[*id];
    if (is_in_image(output))
      memcpy(output_file_bytes(file) + (output->load_addr - first->load_addr),
             elf_file + output->file_offset, output->size);
  }
  return file;
}
