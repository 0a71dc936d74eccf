// .gnu.attributes, in which GNU tools keep the build attributes of ABIs that define no section for
// them. Each machine has tags of its own, and Tag_compatibility is common to all.
#pragma once

#include "elf/attributes.h"

struct gnu_attributes_rules {
  struct elf_format format;
  uint64_t known_tags; // A bit for each of the machine's tags.
  bool warns_of_unknown_tags;
};

// An object's attributes, for the caller to free. Reports a damaged section, an object that demands
// another toolchain, and unknown mandatory tags.
attribute_vec gnu_attributes_read(struct diag *diag, struct gnu_attributes_rules rules,
                                  const char *object_name, const uint8_t *section, size_t size);

// As attributes_write().
struct str gnu_attributes_write(struct arena *arena, struct elf_format format,
                                const attribute_vec *attributes);
