// Build attributes say what an object demands of the processor. Several ABIs share one container:
//
//   'A', then for each vendor:  u32 size, name, then for each scope:  scope, u32 size, attributes
//
// Both sizes include their own headers. An attribute is a ULEB128 tag and a value, whose form only
// the vendor's ABI tells. What the tags mean, and how they merge, is for the targets.
#pragma once

#include "base/str.h"
#include "elf/records.h"

enum attribute_form {
  ATTRIBUTE_NUMBER = 1,
  ATTRIBUTE_TEXT = 2,
  ATTRIBUTE_NUMBER_AND_TEXT = ATTRIBUTE_NUMBER | ATTRIBUTE_TEXT,
};

struct attribute_vendor {
  const char *name;
  enum attribute_form (*form_of)(uint64_t tag);
  struct elf_format format;
};

struct attribute {
  uint64_t tag, number;
  const char *text; // Points into the section. NULL, which is written as "", if the tag has none.
};

typedef VEC(struct attribute) attribute_vec;

// The convention for tags that an ABI has yet to define: even ones are numbers, odd ones text.
enum attribute_form attributes_form_by_parity(uint64_t tag);

// Appends the vendor's attributes for the whole file, in their order. Those of other vendors, and
// of single sections and symbols, are passed over. An empty section has none. False if damaged.
bool attributes_read(const struct attribute_vendor *vendor, const uint8_t *section, size_t size,
                     attribute_vec *attributes);

// The first with that tag, or NULL.
struct attribute *attributes_find(const attribute_vec *attributes, uint64_t tag);

// A section that holds the attributes in the order given. Without any it is empty.
struct str attributes_write(struct arena *arena, const struct attribute_vendor *vendor,
                            const attribute_vec *attributes);
