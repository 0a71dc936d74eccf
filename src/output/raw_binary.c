#include "output/raw_binary.h"

#include <inttypes.h>

#include "base/zeros.h"

// Anything larger comes from sections in distant memories, and is nearly all gap.
enum { IMAGE_SIZE_LIMIT_LOG2 = 32 };

uint64_t raw_binary_write(const struct env *env, const struct raw_image *image,
                          struct publication_request request) {
  const struct placement *placement = image->placement;
  const struct output_section *none = placement->outputs, *first = none, *last = none;
  vec_each (id, &placement->file_order) {
    const struct output_section *output = &placement->outputs[*id];
    if (!raw_image_bytes(image, *id).size)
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
               " would be larger than 2^%d bytes; load them closer together with AT, or use "
               "--oformat=ihex",
               request.path, first->name, first->load_addr, last->name, last->load_addr,
               IMAGE_SIZE_LIMIT_LOG2);
    return 0;
  }
  uint8_t *file = output_file_create_sparse(env, request, size);
  if (!file)
    return 0;
  vec_each (id, &placement->file_order) {
    struct str bytes = raw_image_bytes(image, *id);
    if (bytes.size)
      zeros_copy_around(file + (placement->outputs[*id].load_addr - first->load_addr), bytes);
  }
  return size;
}
