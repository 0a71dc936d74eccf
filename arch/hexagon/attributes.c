// Each version of Hexagon runs the code of earlier ones, so the output needs the most that any of
// its objects needs, in e_flags and in each build attribute.
#include <stdlib.h>

#include "arch/hexagon/internal.h"
#include "elf/attributes.h"
#include "options/options.h"

// e_flags spells the version in hexadecimal digits: v67 is 0x67. Higher bits mark variants.
enum { VERSION_MASK = 0x3ff };

// The tags for the versions of the architecture and of HVX, and for optional units, with room for
// more. A greater value demands more.
enum { FIRST_TAG = 4, LAST_TAG = 31 };

static enum attribute_form form_of(uint64_t tag) {
  return tag <= LAST_TAG ? ATTRIBUTE_NUMBER : attributes_form_by_parity(tag);
}

static const struct attribute_vendor vendor = {.name = "hexagon", .form_of = form_of};

static struct str merge_attributes(const struct env *env, const struct object_attributes *objects,
                                   size_t count) {
  struct attribute greatest[LAST_TAG + 1] = {0};
  attribute_vec list = {0};
  for (const struct object_attributes *object = objects; object < objects + count; object++) {
    if (!attributes_read(&vendor, object->attributes, object->attributes_size, &list))
      diag_error(env->diag, "%s: damaged file: its build attributes are malformed; rebuild it",
                 object->name);
    vec_each (attribute, &list) {
      if (attribute->tag <= LAST_TAG && attribute->number >= greatest[attribute->tag].number)
        greatest[attribute->tag] = *attribute;
      else if (attribute->tag > LAST_TAG && attributes_tag_is_mandatory(attribute->tag) &&
               env->options->policy.gives_gnu_warnings)
        attributes_report_tag(env->diag, false, object->name, ".hexagon.attributes",
                              attribute->tag);
    }
    list.count = 0;
  }
  for (size_t tag = FIRST_TAG; tag <= LAST_TAG; tag++)
    if (greatest[tag].tag)
      vec_push(&list, greatest[tag]);
  struct str section = attributes_write(env->arena, &vendor, &list);
  vec_free(&list);
  return section;
}

// The version in "hexagonv67", "v67" or "hexagonv67t", or zero.
static uint32_t version_of_processor(const char *name) {
  const char *digits = text_after(name, "hexagonv");
  digits = digits ? digits : text_after(name, "v");
  size_t count = digits ? strspn(digits, "0123456789") : 0;
  if (count == 0 || count > 2 ||
      !(text_equal(digits + count, "") || text_equal(digits + count, "t")))
    return 0;
  return (uint32_t)strtoul(digits, NULL, 16);
}

// Checks -march and -mcpu, and returns the latest version that the objects may need.
static uint32_t allowed_version(const struct env *env) {
  uint32_t allowed = VERSION_MASK;
  vec_each (option, &env->options->machine.words) {
    const char *architecture = text_after(*option, "-march=");
    if (architecture && !text_equal(architecture, "hexagon"))
      diag_error(env->diag, "%s: the target is Hexagon; use -march=hexagon", *option);
    const char *processor = text_after(*option, "-mcpu=");
    if (processor && version_of_processor(processor))
      allowed = version_of_processor(processor);
    else if (processor)
      diag_error(env->diag, "%s: unknown processor; name one like hexagonv68", *option);
  }
  return allowed;
}

// Orders by version, and then by variant so that the order of the inputs does not matter.
static uint64_t demand_of(uint32_t flags) {
  return (uint64_t)(flags & VERSION_MASK) << 32 | flags;
}

void hexagon_merge_attributes(const struct env *env, const struct object_attributes *objects,
                              size_t count, struct output_attributes *output) {
  const char *most_demanding = NULL;
  for (const struct object_attributes *object = objects; object < objects + count; object++) {
    if (demand_of(object->header->flags) > demand_of(output->flags)) {
      output->flags = object->header->flags;
      most_demanding = object->name;
    }
  }
  uint32_t needed = output->flags & VERSION_MASK, allowed = allowed_version(env);
  if (needed > allowed && env->options->policy.gives_gnu_warnings)
    diag_warning(env->diag,
                 "%s: is for hexagonv%x, but the link is for hexagonv%x; compile and link for one "
                 "processor",
                 most_demanding, needed, allowed);
  output->section = merge_attributes(env, objects, count);
}
