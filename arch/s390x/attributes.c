// Merges .gnu.attributes, whose one tag says how an object's interfaces pass and align vectors. The
// ABI defines no e_flags.
#include "arch/s390x/internal.h"
#include "elf/gnu_attributes.h"
#include "options/parse.h"

enum { TAG_VECTOR_ABI = 8 };
enum vector_abi { VECTORS_UNUSED, VECTORS_IN_MEMORY, VECTORS_IN_REGISTERS };

static uint64_t vector_abi_of(const struct env *env, const struct object_attributes *object) {
  struct gnu_attributes_rules rules = {env->target->format, 1 << TAG_VECTOR_ABI,
                                       env->options->policy.gives_gnu_warnings};
  attribute_vec attributes = gnu_attributes_read(env->diag, rules, object->name, object->attributes,
                                                 object->attributes_size);
  const struct attribute *found = attributes_find(&attributes, TAG_VECTOR_ABI);
  uint64_t abi = found ? found->number : VECTORS_UNUSED;
  vec_free(&attributes);
  return abi;
}

// A compiler marks an object whose interface has any vector, even one that no other object uses. So
// a mixture may well work, and earns only a warning, as in GNU ld.
void s390x_merge_attributes(const struct env *env, const struct object_attributes *objects,
                            size_t count, struct output_attributes *output) {
  bool warns = !options_target_flag(env->options, "--no-warn-mismatch", NULL);
  const char *first_names[VECTORS_IN_REGISTERS + 1] = {0};
  struct attribute merged = {.tag = TAG_VECTOR_ABI};
  for (const struct object_attributes *object = objects; object < objects + count; object++) {
    uint64_t abi = object->attributes ? vector_abi_of(env, object) : VECTORS_UNUSED;
    merged.number = max_u64(merged.number, abi);
    if (abi <= VECTORS_IN_REGISTERS && !first_names[abi])
      first_names[abi] = object->name;
    else if (abi > VECTORS_IN_REGISTERS && warns)
      diag_warning(env->diag,
                   "%s: has the unknown vector ABI %llu; rebuild it, or pass --no-warn-mismatch",
                   object->name, (unsigned long long)abi);
  }
  if (first_names[VECTORS_IN_MEMORY] && first_names[VECTORS_IN_REGISTERS] && warns)
    diag_warning(
        env->diag,
        "%s: was compiled with -mvx, but %s with -mno-vx, and they pass vectors differently; "
        "compile both with one of these, or pass --no-warn-mismatch",
        first_names[VECTORS_IN_REGISTERS], first_names[VECTORS_IN_MEMORY]);
  if (merged.number)
    output->section = gnu_attributes_write(env->arena, env->target->format,
                                           &(attribute_vec){.items = &merged, .count = 1});
}
