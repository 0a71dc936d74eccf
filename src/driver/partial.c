#include "driver/partial.h"

#include "options/options.h"
#include "script/syntax.h"

const struct options *partial_settle_options(const struct env *env, const struct script *script) {
  if (!options_is_relocatable(env->options))
    return env->options;
  struct options *options = arena_copy(env->arena, env->options, 1, sizeof *options);
  if (script->layout) {
    options->allocates_commons |= script->layout->forces_common_allocation;
    options->keeps_groups &= !script->layout->forces_group_allocation;
  }
  if (options->collects_garbage && !options->entry && !script->entry &&
      !options->undefined_symbols.count && !options->required_symbols.count &&
      !script->extern_symbols.count)
    diag_error(env->diag,
               "-r --gc-sections would remove everything; name what to keep with -e or -u");
  return options;
}
