// --oformat=binary: the loaded sections as they lie in memory, from the lowest load address on.
#pragma once

#include "io/output_file.h"
#include "model/placement.h"

// What every format other than ELF is made from.
struct raw_image {
  const struct placement *placement;
  const uint8_t *elf_file; // The finished ELF output.
  uint64_t entry_addr;
};

// What is loaded of an output section, which may be nothing.
static inline struct str raw_image_bytes(const struct raw_image *image, uint32_t output_id) {
  const struct output_section *output = &image->placement->outputs[output_id];
  if (!(output->flags & SHF_ALLOC) || output->type == SHT_NOBITS)
    return (struct str){0};
  return (struct str){(const char *)image->elf_file + output->file_offset, output->size};
}

// Returns the file's size, or 0 after an error.
uint64_t raw_binary_write(const struct env *env, const struct raw_image *image,
                          struct publication_request request);
