// Each round finds the far branches anew, and gives each a thunk within its reach: one from an
// earlier round or another branch if it can, else a new one. Thunks are never removed, so the
// rounds end, and the last has checked every branch at its final address.
#include "relax/thunks.h"

#include "options/parse.h"
#include "relax/gnu_thunks.h"

// After this many rounds, a branch that still has no thunk is left to be reported as out of range.
enum { GROWING_ROUND_LIMIT = 30 };
// A relay leaves this fraction of a branch's range unused, for the sizes and addends of jumps.
enum { RELAY_MARGIN_DIVISOR = 4096 };

static bool wants_fix(const struct options *options, const struct erratum_abi *abi,
                      feature_bits features) {
  return features & abi->default_features
             ? !options_target_flag(options, abi->negation, abi->option)
             : options_target_flag(options, abi->option, abi->negation);
}

struct thunks *thunks_create(const struct env *env, const struct tables *tables,
                             const struct layout *layout, struct gnu_history history,
                             struct chunks *chunks) {
  struct thunks *thunks = arena_new(env->arena, struct thunks);
  *thunks = (struct thunks){
      .env = env,
      .tables = tables,
      .layout = layout,
      .islands = {.env = env,
                  .sections = tables->image.sections,
                  .placement = layout_placement(layout),
                  .chunks = chunks},
  };
  for (size_t i = 0; i < ERRATUM_LIMIT; i++) {
    const struct erratum_abi *abi = env->target->errata[i];
    if (abi && wants_fix(env->options, abi, tables->attributes.merged.features))
      vec_push(&thunks->fixes, (struct veneers){.abi = abi});
  }
  thunks->gnu = gnu_thunks_create(thunks, history);
  return thunks;
}

// A thunk that code at `addr` in `run` must be able to branch to.
struct request {
  struct destination destination;
  uint32_t kind;
  struct reloc_range reach;
  const struct member_run *run;
  uint64_t addr;
  struct reloc_site site;
};

// `peers` are the thunks to the same address. Requests come in the order of the layout, so the one
// that served last is kept at the end and tried first.
static uint32_t find_thunk(const struct thunks *thunks, id_vec *peers, struct request request) {
  for (size_t i = peers->count; i-- > 0;) {
    uint32_t number = peers->items[i];
    const struct thunk *thunk = &thunks->all.items[number];
    // Overlays share addresses, so a near thunk must also be in the same output section.
    bool is_usable =
        request.run->has_no_islands ||
        thunks->islands.placement->output_ids[thunk->spot.island.host_id] == request.run->output_id;
    if (thunk->kind == request.kind && is_usable &&
        branch_reaches(thunks->env->target, request.reach, request.addr,
                       entry_addr(thunks, number))) {
      peers->items[i] = *vec_last(peers);
      return *vec_last(peers) = number;
    }
  }
  return THUNK_NONE;
}

static uint32_t add_thunk(struct thunks *thunks, id_vec *peers, struct request request,
                          uint32_t landing_pad) {
  const struct target *target = thunks->env->target;
  struct island island = islands_choose(&thunks->islands, request.run, request.addr, request.reach);
  if (!island.host_id || thunks->round >= GROWING_ROUND_LIMIT)
    return THUNK_NONE;
  const struct thunk_kind *kind = &target->thunks->kinds[request.kind];
  struct island_spot spot = islands_reserve(&thunks->islands, island, kind->size);
  vec_push(peers,
           (uint32_t)vec_push(&thunks->all, (struct thunk){request.destination, spot, request.kind,
                                                           landing_pad, request.site}));
  return *vec_last(peers);
}

// The run of a destination that needs a landing pad, or NULL.
static const struct member_run *run_needing_pad(const struct thunks *thunks,
                                                struct destination destination, bool is_required) {
  const struct thunk_abi *abi = thunks->env->target->thunks;
  struct symbol symbol =
      symbol_of_file(thunks->tables->image.symbols, destination.file_id, destination.symbol_index);
  if (!(is_required || abi->needs_landing_pad) || destination.is_plt_entry ||
      symbol.kind != SYMBOL_IN_SECTION ||
      !islands_is_plain_code(&thunks->islands, symbol.section_id))
    return NULL;
  const struct section *section = &thunks->islands.sections->items[symbol.section_id];
  uint64_t offset = symbol.value + (uint64_t)destination.addend;
  if (!is_required && (offset >= section->size ||
                       !abi->needs_landing_pad(section->data + offset, section->size - offset,
                                               thunks->tables->attributes.merged.features)))
    return NULL;
  return islands_run_of(&thunks->islands, symbol.section_id);
}

bool thunks_need_landing_pad(const struct thunks *thunks, struct destination destination) {
  return run_needing_pad(thunks, destination, false);
}

// A relay lies in another output section than its branch. A user's script may not have that mapped
// at the same time, so only the default layout has relays.
static uint32_t relay_for(struct thunks *thunks, id_vec *peers, const struct far_branch *branch) {
  const struct thunk_abi *abi = thunks->env->target->thunks;
  if (!abi->relay || !thunks->tables->image.matches->plan->default_script)
    return THUNK_NONE;
  uint64_t low = min_u64(branch->addr, branch->destination_addr);
  uint64_t half = (max_u64(branch->addr, branch->destination_addr) - low) / 2;
  uint64_t reach = branch->reach.span / 2 - branch->reach.span / RELAY_MARGIN_DIVISOR;
  if (half >= reach)
    return THUNK_NONE;
  // What is this near the middle is in reach of both ends. Such a run stands for any.
  struct request request = {branch->destination,
                            (uint32_t)(abi->relay - abi->kinds),
                            RANGE_WITHIN((int64_t)(reach - half)),
                            &(struct member_run){.has_no_islands = true},
                            low + half,
                            branch->site};
  uint32_t number = find_thunk(thunks, peers, request);
  return number != THUNK_NONE ? number : add_thunk(thunks, peers, request, THUNK_NONE);
}

static uint32_t thunk_for(struct thunks *thunks, id_vec *peers, const struct far_branch *branch) {
  if (branch->refusal)
    return THUNK_NONE;
  struct request request = {branch->destination,
                            branch->kind,
                            branch->reach,
                            branch->run,
                            branch->addr - (uint64_t)branch->branch_addend,
                            branch->site};
  uint32_t number =
      is_address_kind(thunks, branch->kind) ? THUNK_NONE : relay_for(thunks, peers, branch);
  if (number == THUNK_NONE)
    number = find_thunk(thunks, peers, request);
  if (number != THUNK_NONE)
    return number;
  const struct target *target = thunks->env->target;
  bool needs_pad = target->thunks->kinds[branch->kind].needs_landing_pad;
  struct request pad_request = {branch->destination,
                                target->thunks->landing_pad_kind,
                                target->relocs.types[target->thunks->landing_pad_branch].range,
                                run_needing_pad(thunks, branch->destination, needs_pad),
                                branch->destination_addr,
                                branch->site};
  if (!pad_request.run)
    return needs_pad ? THUNK_NONE : add_thunk(thunks, peers, request, THUNK_NONE);
  uint32_t pad = find_thunk(thunks, peers, pad_request);
  if (pad == THUNK_NONE)
    pad = add_thunk(thunks, peers, pad_request, THUNK_NONE);
  return pad == THUNK_NONE ? THUNK_NONE : add_thunk(thunks, peers, request, pad);
}

// Thunks and branches can share only if their keys and kinds are equal.
static uint64_t sharing_key(const struct thunks *thunks, uint32_t kind, struct reloc_site site,
                            uint64_t destination) {
  return is_address_kind(thunks, kind) ? (uint64_t)site.section_id << 32 | site.reloc_number
                                       : destination;
}

// Sorting by destination puts each branch right after the thunks that it could use.
static void redirect_branches(struct thunks *thunks) {
  uint32_t old_count = (uint32_t)thunks->all.count;
  keyed_id_vec order = {0};
  vec_reserve(&order, old_count + thunks->branches.count);
  vec_each (thunk, &thunks->all)
    vec_push(&order,
             (struct keyed_id){sharing_key(thunks, thunk->kind, thunk->site,
                                           destination_addr(thunks->tables, thunk->destination)),
                               (uint32_t)(thunk - thunks->all.items)});
  vec_each (branch, &thunks->branches)
    vec_push(&order, (struct keyed_id){
                         sharing_key(thunks, branch->kind, branch->site, branch->destination_addr),
                         old_count + (uint32_t)(branch - thunks->branches.items)});
  sort_by_key(order.items, order.count);

  id_vec peers = {0};
  vec_each (item, &order) {
    if (item != order.items && item->key != item[-1].key)
      peers.count = 0;
    if (item->id < old_count) {
      vec_push(&peers, item->id);
      continue;
    }
    struct far_branch *branch = &thunks->branches.items[item->id - old_count];
    branch->thunk = thunk_for(thunks, &peers, branch);
  }
  vec_free(&peers);
  vec_free(&order);
}

static void note_concerned_files(struct thunks *thunks) {
  const struct islands *islands = &thunks->islands;
  const struct section *sections = islands->sections->items;
  const uint64_t *addrs = islands->placement->addrs;
  if (!thunks->round) {
    struct arena *arena = thunks->env->arena;
    thunks->first_addrs = arena_copy(arena, addrs, islands->sections->count, sizeof *addrs);
    thunks->is_concerned = arena_array(arena, bool, islands->sections->inputs.count);
  }
  vec_each (run, &islands->runs)
    for (const uint32_t *id = run->members; run->is_code && id < run->members + run->count; id++)
      if (addrs[*id] != thunks->first_addrs[*id] || chunks_tail_size(islands->chunks, *id) ||
          chunks_head_size(islands->chunks, *id))
        thunks->is_concerned[sections[*id].file_id] = true;
  vec_each (veneers, &thunks->fixes)
    vec_each (hazard, &veneers->hazards)
      thunks->is_concerned[sections[hazard->section_id].file_id] = true;
}

bool thunks_are_any(const struct thunks *thunks) {
  return thunks->all.count || thunks->branches.count;
}

bool thunks_concern_file(const struct thunks *thunks, uint32_t file_id) {
  return thunks->is_concerned && thunks->is_concerned[file_id];
}

bool thunks_find_hazard(const struct tables *tables, struct chunks *chunks,
                        const id_vec *code_ids) {
  const struct env *env = tables->env;
  struct islands islands = {env, tables->image.sections, tables->image.placement, .chunks = chunks};
  const struct member_run run = {.is_code = true};
  if (code_ids->count)
    vec_push(&islands.batches,
             (struct member_batch){&run, code_ids->items, vec_last(code_ids) + 1});
  hazard_vec hazards = {0};
  for (size_t i = 0; i < ERRATUM_LIMIT && !hazards.count; i++) {
    const struct erratum_abi *abi = env->target->errata[i];
    if (abi && wants_fix(env->options, abi, tables->image.features))
      veneers_find_hazards(abi, &islands, &hazards);
  }
  bool has_hazard = hazards.count;
  vec_free(&hazards);
  vec_free(&islands.batches);
  return has_hazard;
}

bool thunks_refit(struct thunks *thunks) {
  const struct env *env = thunks->env;
  if (!env->target->thunks && !thunks->fixes.count)
    return false;
  // There a branch reaches as far as any reference does, which spares most links the search.
  if (env->target->reach && !thunks->round && !image_may_outgrow_reach(env, &thunks->tables->image))
    return false;
  islands_survey(&thunks->islands, thunks->layout);
  if (thunks->gnu && gnu_thunks_align(thunks->gnu))
    return true;
  if (env->target->thunks) {
    far_branches_find(thunks->tables, &thunks->islands, &thunks->branches);
    if (!thunks->gnu)
      redirect_branches(thunks);
    else if (!gnu_thunks_redirect(thunks->gnu))
      thunks->gnu = NULL;
  }
  vec_each (veneers, &thunks->fixes)
    if (!thunks->gnu)
      veneers_refit(veneers, &thunks->islands);
  islands_align(&thunks->islands);
  if (env->options->policy.leaves_room && thunks->fixes.count)
    note_concerned_files(thunks);
  thunks->round++;
  return thunks->islands.has_grown;
}

static const char *thunk_name(const struct thunks *thunks, const struct thunk *thunk) {
  const struct thunk_abi *abi = thunks->env->target->thunks;
  const struct input_file *file =
      thunks->islands.sections->inputs.items[thunk->destination.file_id];
  struct str name = str_from(input_file_symbol_name(file, thunk->destination.symbol_index));
  bool is_pad = abi->landing_pad_branch && thunk->kind == abi->landing_pad_kind;
  // Demanglers accept such a suffix, and print "f() [clone .thunk]".
  return text_format(thunks->env->arena, "%.*s.%s", STR_ARGS(symbol_name_without_version(name)),
                     is_pad ? "landing_pad" : "thunk");
}

added_symbol_vec thunks_list_symbols(const struct thunks *thunks) {
  added_symbol_vec symbols = tables_list_mapping_symbols(thunks->tables);
  vec_each (thunk, &thunks->all) {
    const struct thunk_kind *kind = kind_of(thunks, thunk);
    uint64_t addr = island_addr(&thunks->islands, thunk->spot);
    uint32_t host_id = thunk->spot.island.host_id;
    vec_push(&symbols, (struct added_symbol){thunk_name(thunks, thunk), host_id, kind->size,
                                             addr + kind->entry_offset});
    for (size_t i = 0; i < THUNK_MAX_MARKS && kind->marks[i].name; i++)
      vec_push(&symbols, (struct added_symbol){kind->marks[i].name, host_id, 0,
                                               addr + kind->marks[i].offset});
  }
  vec_each (veneers, &thunks->fixes) {
    vec_each (block, &veneers->blocks) {
      uint64_t addr = island_addr(&thunks->islands, block->spot);
      uint32_t host_id = block->spot.island.host_id;
      vec_push(&symbols, (struct added_symbol){"erratum.veneers", host_id, block->size, addr});
      vec_push(&symbols, (struct added_symbol){veneers->abi->mapping_symbol, host_id, 0, addr});
    }
  }
  return symbols;
}
