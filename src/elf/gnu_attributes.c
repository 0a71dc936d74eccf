#include "elf/gnu_attributes.h"

enum { TAG_COMPATIBILITY = 32 };

static enum attribute_form form_of(uint64_t tag) {
  return tag == TAG_COMPATIBILITY ? ATTRIBUTE_NUMBER_AND_TEXT : attributes_form_by_parity(tag);
}

attribute_vec gnu_attributes_read(struct diag *diag, struct gnu_attributes_rules rules,
                                  const char *object_name, const uint8_t *section, size_t size) {
  attribute_vec attributes = {0};
  if (!attributes_read(&(struct attribute_vendor){"gnu", form_of, rules.format}, section, size,
                       &attributes)) {
    diag_error(diag, "%s: .gnu.attributes is damaged; rebuild the file", object_name);
    return attributes;
  }
  vec_each (attribute, &attributes) {
    uint64_t tag = attribute->tag;
    bool is_known = tag == TAG_COMPATIBILITY || (tag < 64 && (rules.known_tags >> tag & 1));
    if (tag == TAG_COMPATIBILITY && attribute->number && !text_equal(attribute->text, "gnu"))
      diag_error(
          diag,
          "%s: its Tag_compatibility demands the toolchain '%s'; rebuild it for the plain ABI",
          object_name, attribute->text);
    else if (!is_known && attributes_tag_is_mandatory(tag) && rules.warns_of_unknown_tags)
      attributes_report_tag(diag, false, object_name, ".gnu.attributes", tag);
  }
  return attributes;
}

struct str gnu_attributes_write(struct arena *arena, struct elf_format format,
                                const attribute_vec *attributes) {
  return attributes_write(arena, &(struct attribute_vendor){"gnu", form_of, format}, attributes);
}
