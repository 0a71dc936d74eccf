// The bytes that each symbol of a file covers in the output.
#pragma once

#include "synth/image.h"

struct size_range {
  const char *name, *mangled; // As in an item.
  uint32_t section_id;
  uint32_t home_id;      // The section that has the bytes: another after ICF or merging.
  uint64_t offset, size; // From the start of that section, as it is in the output.
  uint8_t rank;          // Global, weak, local.
  bool has_lost;         // Its name stands for another file's definition.
};

// By section, then by offset. Of symbols that start together the largest comes first, and then a
// global one.
typedef VEC(struct size_range) size_range_vec;

// File 0 has the variables that were copied from shared libraries. May run concurrently.
size_range_vec size_ranges_list(const struct env *env, const struct image *image, uint32_t file_id);

// The place of the first range that is in that section at that offset, or after it.
size_t size_ranges_find(const size_range_vec *ranges, uint32_t section_id, uint64_t offset);

// Sets `name` to the form that reports show, and `mangled` if that differs.
void size_range_set_name(const struct env *env, struct size_range *range, const char *name,
                         byte_vec *scratch);

static inline bool size_is_present(const struct image *image, uint32_t section_id) {
  return chunks_has(image->chunks, section_id) && image->placement->output_ids[section_id];
}
