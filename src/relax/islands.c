#include "relax/islands.h"

enum { MEMBERS_PER_BATCH = 2048 };
// How many sections in a row may be passed over for not being code.
enum { HOST_SEARCH_LIMIT = 64 };

static void add_runs(struct islands *islands, const struct layout *layout, uint32_t output_id) {
  const struct output_section *output = &islands->placement->outputs[output_id];
  bool is_code = output->flags & SHF_EXECINSTR;
  struct placed_steps steps = layout_steps(layout, output_id);
  vec_each (step, &steps) {
    if (!step->member_count)
      continue;
    const char *last_name = islands->sections->items[step->members[step->member_count - 1]].name;
    bool has_no_islands =
        !is_code || islands_falls_through(output->name) || islands_falls_through(last_name);
    vec_push(&islands->runs, (struct member_run){step->members, step->member_count, output_id,
                                                 is_code, has_no_islands});
  }
}

struct bounds {
  uint64_t low, high;
};

static uint64_t widen(struct bounds *bounds, const struct output_section *output) {
  bounds->low = min_u64(bounds->low, output->addr);
  bounds->high = max_u64(bounds->high, output->addr + output->size);
  return bounds->high - bounds->low;
}

void islands_survey(struct islands *islands, const struct layout *layout) {
  islands->runs.count = islands->batches.count = 0;
  islands->has_grown = false;
  const struct thunk_abi *abi = islands->env->target->thunks;
  bool surveys_data = false; // Whether a relocation outside code can need a thunk.
  for (uint32_t i = 0; abi && i < abi->branch_type_count; i++)
    surveys_data |= abi->branch_types[i].is_data;
  struct bounds code = {UINT64_MAX, 0}, image = code;
  vec_each (id, &islands->placement->file_order) {
    const struct output_section *output = &islands->placement->outputs[*id];
    if (!(output->flags & SHF_ALLOC))
      continue;
    islands->image_span = widen(&image, output);
    if (output->flags & SHF_EXECINSTR)
      islands->code_span = widen(&code, output);
    if (output->type != SHT_NOBITS && (surveys_data || (output->flags & SHF_EXECINSTR)))
      add_runs(islands, layout, *id);
  }
  vec_each (run, &islands->runs) {
    for (uint32_t at = 0; at < run->count; at += MEMBERS_PER_BATCH)
      vec_push(&islands->batches,
               (struct member_batch){run, run->members + at,
                                     run->members + min_u64(run->count, at + MEMBERS_PER_BATCH)});
  }
}

static uint64_t tail_addr(const struct islands *islands, uint32_t section_id) {
  return islands->placement->addrs[section_id] + chunks_span(islands->chunks, section_id);
}

const struct member_run *islands_run_of(const struct islands *islands, uint32_t section_id) {
  uint64_t addr = islands->placement->addrs[section_id];
  vec_each (run, &islands->runs)
    if (run->output_id == islands->placement->output_ids[section_id] &&
        addr < tail_addr(islands, run->members[run->count - 1]))
      return run;
  return NULL;
}

// How many members start at or before `addr`.
static uint32_t count_up_to(const struct islands *islands, const struct member_run *run,
                            uint64_t addr) {
  uint32_t low = 0, high = run->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (islands->placement->addrs[run->members[middle]] <= addr)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool can_host(const struct islands *islands, uint32_t section_id) {
  return islands_is_plain_code(islands, section_id) &&
         !islands_falls_through(islands->sections->items[section_id].name);
}

// The last of the first `count` members whose tail can hold an island within `range` of `addr`.
static uint32_t last_host(const struct islands *islands, const struct member_run *run,
                          uint32_t count, uint64_t addr, struct reloc_range range) {
  for (uint32_t back = 1; back <= min_u64(count, HOST_SEARCH_LIMIT); back++) {
    uint32_t id = run->members[count - back];
    if (can_host(islands, id) && reloc_range_holds(range, tail_addr(islands, id) - addr))
      return id;
  }
  return SECTION_NONE;
}

// Code is cut into stretches of half a branch's reach, and each prefers an island at its end. So
// there are few islands, and the other half of the reach is left for their growth.
static uint32_t host_in_run(const struct islands *islands, const struct member_run *run,
                            uint64_t addr, struct reloc_range range) {
  if (run->has_no_islands)
    return SECTION_NONE;
  uint64_t stretch = range.span / 4 + 1;
  uint64_t last_addr = addr - addr % stretch + (stretch - 1);
  struct reloc_range roomy = {range.minimum / 4 * 3, range.span / 4 * 3};
  uint32_t host_id = last_host(islands, run, count_up_to(islands, run, last_addr), addr, roomy);
  if (host_id)
    return host_id;
  return last_host(islands, run, (uint32_t)max_u64(1, count_up_to(islands, run, addr)), addr,
                   range);
}

static bool head_will_do(const struct islands *islands, const struct member_run *run, uint64_t addr,
                         struct reloc_range range) {
  uint32_t id = run->members[0];
  uint32_t lead = chunks_head_size(islands->chunks, id);
  return !run->has_no_islands && can_host(islands, id) &&
         reloc_range_holds(range, islands->placement->addrs[id] - lead - addr);
}

struct island islands_choose(const struct islands *islands, const struct member_run *run,
                             uint64_t addr, struct reloc_range range) {
  uint32_t host_id = host_in_run(islands, run, addr, range);
  vec_each (other, &islands->runs)
    if (!host_id && (run->has_no_islands || other->output_id == run->output_id))
      host_id = host_in_run(islands, other, addr, range);
  if (!host_id && head_will_do(islands, run, addr, range))
    return (struct island){run->members[0], true};
  return (struct island){host_id, false};
}

// A head always has padding with which to align it.
static int64_t reserve_in_head(struct islands *islands, uint32_t host_id, uint32_t size) {
  uint32_t padding = chunks_head_size(islands->chunks, host_id) ? 0 : THUNK_ALIGNMENT;
  chunks_grow_island(islands->env, islands->chunks, host_id, true, padding + size);
  return THUNK_ALIGNMENT - (int64_t)chunks_head_size(islands->chunks, host_id);
}

static int64_t reserve_in_tail(struct islands *islands, uint32_t host_id, uint32_t size) {
  if (!islands->used_sizes)
    islands->used_sizes = arena_array(islands->env->arena, uint32_t, islands->sections->count);
  uint32_t offset = islands->used_sizes[host_id];
  if (!offset)
    vec_push(&islands->tail_hosts, host_id);
  islands->used_sizes[host_id] += size;
  chunks_grow_island(islands->env, islands->chunks, host_id, false, size);
  return offset;
}

struct island_spot islands_reserve(struct islands *islands, struct island island, uint32_t size) {
  islands->has_grown = true;
  return (struct island_spot){island,
                              (island.is_head ? reserve_in_head : reserve_in_tail)(
                                  islands, island.host_id, align_up(size, THUNK_ALIGNMENT))};
}

void islands_align(struct islands *islands) {
  vec_each (id, &islands->tail_hosts) {
    struct island_spot end = {{*id, false}, islands->used_sizes[*id]};
    if (island_addr(islands, end) > tail_addr(islands, *id)) {
      chunks_grow_island(islands->env, islands->chunks, *id, false, THUNK_ALIGNMENT);
      islands->has_grown = true;
    }
  }
}
