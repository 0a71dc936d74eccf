// e_flags give an object's calling convention and the version of its relocations.
#include "arch/loongarch64/internal.h"

enum { CONVENTION_MASK = 7, LAST_CONVENTION = 3, VERSION_1 = 0x40 };

// An object of version 0 is refused only if it has one of that version's stack relocations.
const char *loongarch_refuse_flags(uint32_t flags) {
  bool is_known =
      !(flags & ~(CONVENTION_MASK | VERSION_1)) && (flags & CONVENTION_MASK) <= LAST_CONVENTION;
  return is_known ? NULL
                  : "has e_flags that LoongArch's ABI reserves; compile it with -mabi=lp64d, lp64f "
                    "or lp64s";
}

static const char *convention_name(const struct object_attributes *object) {
  static const char *const names[CONVENTION_MASK + 1] = {NULL, "lp64s", "lp64f", "lp64d"};
  return names[object->header->flags & CONVENTION_MASK];
}

void loongarch_merge_flags(const struct env *env, const struct object_attributes *objects,
                           size_t count, struct output_attributes *output) {
  const struct object_attributes *first = NULL, *first_with_code = NULL;
  for (const struct object_attributes *object = objects; object < objects + count; object++) {
    // What objcopy has made into an object names no convention, and data follows none.
    if (!convention_name(object))
      continue;
    first = first ? first : object;
    if (!object->has_code)
      continue;
    first_with_code = first_with_code ? first_with_code : object;
    if (convention_name(object) != convention_name(first_with_code))
      diag_error(env->diag,
                 "%s: was compiled for -mabi=%s, but %s for -mabi=%s, and their calling "
                 "conventions differ; compile both with one of these",
                 object->name, convention_name(object), first_with_code->name,
                 convention_name(first_with_code));
  }
  if (first)
    output->flags = (first_with_code ? first_with_code : first)->header->flags | VERSION_1;
}
