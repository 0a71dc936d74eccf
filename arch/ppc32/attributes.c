// Merges e_flags, which say whether the code can move itself, and .gnu.attributes, which say how it
// passes floating-point numbers, vectors and small structures.
#include "arch/ppc32/internal.h"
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

// Code from -mrelocatable-lib goes with either kind. One ordinary object pins the whole output.
static uint32_t merge_flags(const struct env *env, const struct object_attributes *objects,
                            size_t count) {
  uint32_t in_any = 0;
  const char *moving_name = NULL, *pinned_name = NULL;
  for (const struct object_attributes *object = objects; object < objects + count; object++) {
    uint32_t flags = object->header->flags;
    in_any |= flags;
    if (!moving_name && (flags & EF_PPC_RELOCATABLE))
      moving_name = object->name;
    if (!pinned_name && object->has_code &&
        !(flags & (EF_PPC_RELOCATABLE | EF_PPC_RELOCATABLE_LIB)))
      pinned_name = object->name;
  }
  if (moving_name && pinned_name && env->options->policy.gives_gnu_warnings &&
      !options_target_flag(env->options, "--no-warn-mismatch", NULL))
    diag_warning(env->diag,
                 "%s: was compiled with -mrelocatable, but %s was not and cannot move with it; "
                 "compile that with -mrelocatable-lib, or pass --no-warn-mismatch",
                 moving_name, pinned_name);
  uint32_t motion = in_any & EF_PPC_RELOCATABLE ? EF_PPC_RELOCATABLE : EF_PPC_RELOCATABLE_LIB;
  return (in_any & EF_PPC_EMB) | (pinned_name ? 0 : in_any & motion);
}

// --bss-plt is taken only in static links, which have no PLT: it just puts a blrl in the GOT.
static void check_plt_kind(const struct env *env) {
  const struct options *options = env->options;
  bool may_have_plt =
      options_is_pic(options) || (!options->input.is_static && options->policy.makes_tables);
  if (may_have_plt && ppc32_wants_old_got(options))
    diag_error(env->diag, "--bss-plt: only a static link at a fixed address can take it; compile "
                          "and link with -msecure-plt, or add -static");
}

void ppc32_merge_attributes(const struct env *env, const struct object_attributes *objects,
                            size_t count, struct output_attributes *output) {
  check_plt_kind(env);
  struct choice_made choices[COUNT_OF(conventions)] = {0};
  for (size_t i = 0; i < count; i++)
    if (objects[i].attributes)
      merge_object(env, &objects[i], choices);
  output->section = write_attributes(env, choices);
  output->flags = merge_flags(env, objects, count);
}
