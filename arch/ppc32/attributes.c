// Merges e_flags, which say whether the code can move itself, and .gnu.attributes.
#include "arch/ppc/conventions.h"
#include "arch/ppc32/internal.h"
#include "options/parse.h"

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
  output->section = ppc_merge_conventions(env, objects, count);
  output->flags = merge_flags(env, objects, count);
}
