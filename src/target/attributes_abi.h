// How a target merges its objects' e_flags, build attributes and GNU properties.
#pragma once

#include "base/env.h"
#include "base/str.h"
#include "elf/records.h"

// The bits of the GNU property note's AND word, such as IBT or BTI, that the whole output has. A
// target without such a word may keep here what it learns from the objects' attributes.
typedef uint32_t feature_bits;

// How a word of the GNU property note is merged over the input objects.
enum property_rule {
  PROPERTY_DROP,
  PROPERTY_AND,
  PROPERTY_OR,
  PROPERTY_OR_IF_ALL, // OR, but dropped if an object lacks it.
};

// What an object says about the machine that it was compiled for.
struct object_attributes {
  const char *name;
  const struct elf_header *header;
  const uint8_t *attributes; // Its section of build attributes, or NULL.
  size_t attributes_size;
  bool has_code;              // Whether it has an executable section that is not empty.
  struct str opaque_property; // The value of attributes_abi's opaque_property, or empty.
  feature_bits features;
  uint32_t findings; // Those of the target's `relocs.survey_section`.
};

struct property {
  uint32_t type, bits;
};

struct output_attributes {
  uint32_t flags;
  uint8_t os_abi, abi_version;
  struct str section;              // The contents of SYNTHETIC_ATTRIBUTES.
  feature_bits features;           // On entry, the bits that all the objects have.
  struct property forced_property; // Bits that the note gains, whatever the objects say.
  struct str opaque_property;      // The value of attributes_abi's opaque_property, or empty.
  bool takes_small_data_register;  // Some object has another use for it.
};

struct attributes_abi {
  uint32_t section_type;      // Of the build attributes, or zero.
  uint32_t features_property; // The property whose word is feature_bits, or zero.
  uint32_t opaque_property;   // A property that only `merge` can read, or zero.
  enum property_rule (*property_rule)(uint32_t type); // Optional. For the processor's other types.
  // Optional. Why an object or a library with these e_flags cannot be linked, with the remedy, or
  // NULL. It is asked before any symbol is resolved.
  const char *(*refuse_flags)(uint32_t flags);
  // Optional. Merges flags and attributes, applies options such as -z ibt, reports conflicts.
  void (*merge)(const struct env *env, const struct object_attributes *objects, size_t count,
                struct output_attributes *output);
};
