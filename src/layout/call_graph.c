#include "layout/call_graph.h"

#include "input/annotations.h"
#include "layout/call_chains.h"
#include "options/options.h"

struct profiles {
  const struct env *env;
  const struct symbol_table *symbols;
  const struct extents *extents;
  const uint32_t *output_ids;
  id_vec file_ids;
  call_vec *calls; // For each of those files.
};

// SECTION_NONE unless the symbol is in a section of an object that the output holds.
static uint32_t section_of(const struct profiles *profiles, uint32_t file_id, uint32_t index) {
  struct symbol symbol = symbol_of_file(profiles->symbols, file_id, index);
  if (symbol.kind != SYMBOL_IN_SECTION || symbol.section_id < SYNTHETIC_COUNT)
    return SECTION_NONE;
  uint32_t stand_in_id = profiles->extents->stand_ins[symbol.section_id];
  return profiles->extents->is_live[symbol.section_id] ? symbol.section_id : stand_in_id;
}

// The section holds a 64-bit count for each pair of symbols.
static void read_profile(void *context, size_t number, unsigned worker) {
  (void)worker;
  const struct profiles *profiles = context;
  uint32_t file_id = profiles->file_ids.items[number];
  const struct input_file *file = profiles->symbols->sections->inputs.items[file_id];
  uint32_t index = profiles->symbols->sections->files[file_id].call_graph_index;
  const uint8_t *counts = input_file_contents(profiles->env, file, index);
  id_vec ends = {0};
  bool is_sound =
      counts && annotations_read(profiles->env, file, SHT_LLVM_CALL_GRAPH_PROFILE, &ends);
  if (is_sound && ends.count / 2 > file->sections[index].size / sizeof(uint64_t))
    is_sound = input_file_damaged(profiles->env, file, "the call graph profile ends early");
  for (size_t i = 0; is_sound && i < ends.count / 2; i++) {
    struct call call = {section_of(profiles, file_id, ends.items[2 * i]),
                        section_of(profiles, file_id, ends.items[2 * i + 1]),
                        elf_read64(file->format, counts + i * sizeof(uint64_t))};
    if (call.caller && call.callee &&
        profiles->output_ids[call.caller] == profiles->output_ids[call.callee])
      vec_push(&profiles->calls[number], call);
  }
  vec_free(&ends);
}

id_vec call_graph_order(const struct env *env, const struct symbol_table *symbols,
                        const struct extents *extents, const uint32_t *output_ids) {
  const struct section_table *sections = symbols->sections;
  struct profiles profiles = {
      .env = env, .symbols = symbols, .extents = extents, .output_ids = output_ids};
  if (env->options->ignores_call_graph || env->options->output_kind == OUTPUT_RELOCATABLE)
    return (id_vec){0};
  for (uint32_t id = 1; id < sections->inputs.count; id++)
    if (sections->files[id].call_graph_index)
      vec_push(&profiles.file_ids, id);
  if (!profiles.file_ids.count)
    return (id_vec){0};

  profiles.calls = arena_array(env->arena, call_vec, profiles.file_ids.count);
  pool_for(env->pool, profiles.file_ids.count, read_profile, &profiles);
  call_vec calls = {0};
  for (size_t number = 0; number < profiles.file_ids.count; number++) {
    vec_each (call, &profiles.calls[number])
      vec_push(&calls, *call);
    vec_free(&profiles.calls[number]);
  }
  id_vec order = call_chains_order(&calls, extents->sizes, sections->count);
  vec_free(&calls);
  vec_free(&profiles.file_ids);
  return order;
}
