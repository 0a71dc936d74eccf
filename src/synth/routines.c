// The routines that the target's ABI leaves to the linker: see struct routines_abi.
#include "options/parse.h"
#include "synth/tables.h"

static bool are_wanted(const struct options *options, const struct routines_abi *abi) {
  return options->policy.defines_symbols ? !options_target_flag(options, abi->negation, abi->option)
                                         : options_target_flag(options, abi->option, abi->negation);
}

void routines_define_symbols(const struct env *env, struct symbol_table *symbols) {
  const struct routines_abi *abi = env->target->routines;
  if (!abi || !are_wanted(env->options, abi))
    return;
  for (uint32_t number = 0; number < abi->count; number++) {
    char name[64];
    uint32_t offset = abi->describe(number, name, sizeof name);
    uint32_t id = symbol_define(env, symbols, str_from(name),
                                (struct linker_definition){.kind = SYMBOL_IN_SECTION,
                                                           .section_id = SYNTHETIC_ROUTINES,
                                                           .value = offset,
                                                           .type = STT_FUNC,
                                                           .is_hidden = true,
                                                           .is_provided = true});
    // The outputs of several partial links may each bring a copy.
    if (id && !env->options->policy.defines_symbols)
      writable(symbols->items)[id].binding = STB_WEAK;
  }
}

static uint64_t measure(const struct tables *tables, enum synthetic_id id) {
  const struct routines_abi *abi = tables->env->target->routines;
  for (uint32_t number = 0; abi && number < abi->count; number++) {
    char name[64];
    abi->describe(number, name, sizeof name);
    if (image_symbol_named(&tables->image, name)->section_id == id)
      return abi->size;
  }
  return 0;
}

static void write_section(const struct tables *tables, enum synthetic_id id UNUSED, uint8_t *out) {
  tables->env->target->routines->write(out);
}

const struct synthetic_owner routines_owner = {.measure = measure, .write = write_section};
