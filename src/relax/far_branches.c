#include "relax/far_branches.h"

// In which sections a type of relocation must be looked at.
enum check { CHECK_NOWHERE, CHECK_WITH_FAR_REFERENTS, CHECK_EVERYWHERE };

// By relocation type. There is one set for code, and one for data.
struct checks {
  uint8_t *by_type;
  bool are_everywhere; // Whether any is CHECK_EVERYWHERE.
};

struct search {
  const struct tables *tables;
  const struct islands *islands;
  struct checks in_code, in_data;
  far_branch_vec *found; // By batch.
  uint64_t got_addr;
};

static uint64_t subject_addr(const struct tables *tables, struct destination destination,
                             const struct symbol *symbol) {
  if (!destination.is_plt_entry)
    return image_symbol_addr(&tables->image, symbol);
  return plt_entry_addr(
      &tables->image, &tables->plt,
      image_symbol_id(&tables->image, destination.file_id, destination.symbol_index));
}

uint64_t destination_addr(const struct tables *tables, struct destination destination) {
  struct symbol symbol =
      symbol_of_file(tables->image.symbols, destination.file_id, destination.symbol_index);
  return subject_addr(tables, destination, &symbol) + (uint64_t)destination.addend;
}

bool branch_reaches(const struct target *target, struct reloc_range reach, uint64_t from,
                    uint64_t to) {
  uint64_t distance = target->format.is_64_bit ? to - from : (uint64_t)sign_extend(to - from, 32);
  return reloc_range_holds(reach, distance);
}

static void examine_branch(const struct search *search, size_t batch, uint32_t section_id,
                           uint32_t number) {
  const struct env *env = search->islands->env;
  const struct section *section = &search->islands->sections->items[section_id];
  const struct elf_reloc *reloc = &section->relocs[number];
  uint8_t action = search->tables->image.scan->actions[section_id][number];
  if ((action & ACTION_MASK) == ACTION_ADDRESS_THUNK) {
    vec_push(
        &search->found[batch],
        (struct far_branch){.run = search->islands->batches.items[batch].run,
                            .site = {section_id, number},
                            .destination = {section->file_id, reloc->symbol_index, 0, false},
                            .addr = search->islands->placement->addrs[section_id] + reloc->offset,
                            .reach = env->target->relocs.types[reloc->type].range,
                            .kind = (uint8_t)env->target->thunks->address->kind});
    return;
  }
  if (action != ACTION_DIRECT && action != ACTION_PLT && action != ACTION_RELAX_GOT &&
      (action < ACTION_TARGET || action >= ACTION_COPY))
    return;
  struct destination destination = {section->file_id, reloc->symbol_index, 0, action == ACTION_PLT};
  struct symbol symbol =
      symbol_of_file(search->tables->image.symbols, section->file_id, reloc->symbol_index);
  struct branch branch = {
      .reloc = reloc,
      .action = action,
      .bytes = section->data,
      .addr = search->islands->placement->addrs[section_id] + reloc->offset,
      .section_flags = section->flags,
      .subject = subject_addr(search->tables, destination, &symbol),
      .symbol_type = symbol.type,
      .is_in_section = symbol.kind == SYMBOL_IN_SECTION,
      .routines_addr = search->islands->placement->addrs[SYNTHETIC_ROUTINES],
      .is_routine = symbol.section_id == SYNTHETIC_ROUTINES,
      .got_addr = search->got_addr,
      .is_pic = options_is_pic(env->options),
      .output_flags = search->tables->attributes.merged.flags,
      .features = search->tables->attributes.merged.features,
      .options = env->options,
  };
  struct reloc_range reach = env->target->relocs.types[reloc->type].range;
  branch.is_in_range =
      branch_reaches(env->target, reach, branch.addr, branch.subject + (uint64_t)reloc->addend);
  struct detour detour;
  if (!env->target->thunks->route(&branch, &detour))
    return;
  destination.addend = detour.addend;
  vec_push(&search->found[batch],
           (struct far_branch){.run = search->islands->batches.items[batch].run,
                               .site = {section_id, number},
                               .destination = destination,
                               .addr = branch.addr,
                               .destination_addr = branch.subject + (uint64_t)detour.addend,
                               .branch_addend = detour.branch_addend,
                               .reach = detour.reach.span ? detour.reach : reach,
                               .refusal = detour.refusal,
                               .kind = (uint8_t)detour.kind,
                               .action = detour.action});
}

static void search_batch(void *context, size_t index, unsigned worker UNUSED) {
  const struct search *search = context;
  const struct member_batch *batch = &search->islands->batches.items[index];
  bool checks_all = (batch->run->is_code ? search->in_code : search->in_data).are_everywhere;
  for (const uint32_t *id = batch->begin; id != batch->end; id++) {
    bool has_far_referents = search->tables->image.scan->has_far_referents[*id];
    if (!checks_all && !has_far_referents)
      continue;
    const struct section *section = &search->islands->sections->items[*id];
    if (section->kind != SECTION_PLAIN || !section_is_loaded(section))
      continue;
    const uint8_t *checks =
        (section->flags & SHF_EXECINSTR ? search->in_code : search->in_data).by_type;
    uint8_t least = has_far_referents ? CHECK_WITH_FAR_REFERENTS : CHECK_EVERYWHERE;
    for (uint32_t i = 0; i < section->reloc_count; i++)
      if (checks[section->relocs[i].type] >= least)
        examine_branch(search, index, *id, i);
  }
}

static struct checks choose_checks(const struct search *search, bool is_for_data) {
  const struct target *target = search->islands->env->target;
  struct checks checks = {memory_alloc_zeroed(target->relocs.type_count, 1), false};
  for (uint32_t i = 0; i < target->thunks->branch_type_count; i++) {
    struct branch_type branch = target->thunks->branch_types[i];
    if (is_for_data && !branch.is_data)
      continue;
    uint64_t span = branch.is_data ? search->islands->image_span : search->islands->code_span;
    // The margin is for addends that allow for the processor's pipeline.
    bool may_need_thunk = branch.is_always_routed ||
                          (branch.routing_features & search->tables->attributes.merged.features) ||
                          span + 64 > target->relocs.types[branch.type].range.span / 2;
    may_need_thunk &= !branch.is_routed_on_request;
    checks.by_type[branch.type] = may_need_thunk ? CHECK_EVERYWHERE : CHECK_WITH_FAR_REFERENTS;
    checks.are_everywhere |= may_need_thunk;
  }
  return checks;
}

void far_branches_find(const struct tables *tables, const struct islands *islands,
                       far_branch_vec *found) {
  size_t batch_count = islands->batches.count;
  struct search search = {tables, islands,
                          .found = memory_alloc_zeroed(batch_count, sizeof(far_branch_vec))};
  if (image_has(&tables->image, SYNTHETIC_GOT))
    search.got_addr = image_bases(islands->env, &tables->image).got_addr;
  search.in_code = choose_checks(&search, false);
  search.in_data = choose_checks(&search, true);
  pool_for(islands->env->pool, batch_count, search_batch, &search);
  size_t total = found->count = 0;
  for (size_t i = 0; i < batch_count; i++)
    total += search.found[i].count;
  vec_reserve(found, total);
  for (size_t i = 0; i < batch_count; i++) {
    vec_append(found, &search.found[i]);
    vec_free(&search.found[i]);
  }
  memory_free(search.found);
  memory_free(search.in_code.by_type);
  memory_free(search.in_data.by_type);
}
