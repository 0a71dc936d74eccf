#include "arch/ppc/conventions.h"

#include "elf/gnu_attributes.h"
#include "options/parse.h"

enum { TAG_FLOAT = 4, TAG_VECTOR = 8, TAG_STRUCT_RETURN = 12 };

// A choice of calling convention, in two bits of an attribute. Zero is for code that is
// indifferent.
struct convention {
  unsigned tag, shift;
  unsigned yielding;    // A choice that goes with any other, or zero.
  const char *flags[4]; // What makes the compiler choose each.
};

static const struct convention conventions[] = {
    {TAG_FLOAT, 0, 0, {NULL, "-mhard-float", "-msoft-float", "-msingle-float"}},
    {TAG_FLOAT, 2, 0, {NULL, "-mabi=ibmlongdouble", "-mlong-double-64", "-mabi=ieeelongdouble"}},
    {TAG_VECTOR, 0, 1, {NULL, "-mabi=no-altivec", "-mabi=altivec", "-mabi=spe"}},
    {TAG_STRUCT_RETURN, 0, 3, {NULL, "-msvr4-struct-return", "-maix-struct-return", NULL}},
};

struct choice_made {
  unsigned value;
  const char *object_name;
};

static void merge_choice(const struct env *env, const struct convention *convention,
                         struct choice_made *merged, struct choice_made next) {
  if (!next.value || next.value == merged->value)
    return;
  if (!merged->value || merged->value == convention->yielding)
    *merged = next;
  else if (next.value != convention->yielding &&
           !options_target_flag(env->options, "--no-warn-mismatch", NULL))
    diag_error(env->diag,
               "%s: was compiled for %s, but %s for %s, and their calling conventions differ; "
               "compile both with one of these",
               next.object_name, convention->flags[next.value], merged->object_name,
               convention->flags[merged->value]);
}

static void merge_object(const struct env *env, const struct object_attributes *object,
                         struct choice_made *choices) {
  struct gnu_attributes_rules rules = {env->target->format,
                                       1 << TAG_FLOAT | 1 << TAG_VECTOR | 1 << TAG_STRUCT_RETURN,
                                       env->options->policy.gives_gnu_warnings};
  attribute_vec attributes = gnu_attributes_read(env->diag, rules, object->name, object->attributes,
                                                 object->attributes_size);
  for (size_t i = 0; i < COUNT_OF(conventions); i++) {
    const struct attribute *found = attributes_find(&attributes, conventions[i].tag);
    unsigned value = found ? found->number >> conventions[i].shift & 3 : 0;
    merge_choice(env, &conventions[i], &choices[i], (struct choice_made){value, object->name});
  }
  vec_free(&attributes);
}

static struct str write_attributes(const struct env *env, const struct choice_made *choices) {
  attribute_vec attributes = {0};
  for (size_t i = 0; i < COUNT_OF(conventions); i++) {
    if (!choices[i].value)
      continue;
    if (!attributes_find(&attributes, conventions[i].tag))
      vec_push(&attributes, (struct attribute){.tag = conventions[i].tag});
    attributes.items[attributes.count - 1].number |= choices[i].value << conventions[i].shift;
  }
  struct str section = gnu_attributes_write(env->arena, env->target->format, &attributes);
  vec_free(&attributes);
  return section;
}

struct str ppc_merge_conventions(const struct env *env, const struct object_attributes *objects,
                                 size_t count) {
  struct choice_made choices[COUNT_OF(conventions)] = {0};
  for (size_t i = 0; i < count; i++)
    if (objects[i].attributes)
      merge_object(env, &objects[i], choices);
  return write_attributes(env, choices);
}
