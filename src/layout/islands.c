#include "layout/islands.h"

enum { MEMBERS_PER_BATCH = 2048 };
// How many sections in a row may be passed over for not being code.
enum { HOST_SEARCH_LIMIT = 64 };

static void add_runs(struct islands *islands, const struct layout *layout, uint32_t output_id) {
  const char *name = islands->placement->outputs[output_id].name;
  bool falls_through = text_equal(name, ".init") || text_equal(name, ".fini");
  struct placed_steps steps = layout_steps(layout, output_id);
  vec_each (step, &steps)
    if (step->member_count)
      vec_push(&islands->runs,
               (struct code_run){step->members, step->member_count, output_id, falls_through});
}

void islands_survey(struct islands *islands, const struct layout *layout) {
  islands->runs.count = islands->batches.count = 0;
  islands->has_grown = false;
  uint64_t low = UINT64_MAX, high = 0;
  vec_each (id, &islands->placement->file_order) {
    const struct output_section *output = &islands->placement->outputs[*id];
    if (!(output->flags & SHF_EXECINSTR) || !(output->flags & SHF_ALLOC))
      continue;
    low = min_u64(low, output->addr);
    high = max_u64(high, output->addr + output->size);
    if (output->type != SHT_NOBITS)
      add_runs(islands, layout, *id);
  }
  islands->code_span = high > low ? high - low : 0;
  vec_each (run, &islands->runs) {
    for (uint32_t at = 0; at < run->count; at += MEMBERS_PER_BATCH)
      vec_push(&islands->batches,
               (struct code_batch){run, run->members + at,
                                   run->members + min_u64(run->count, at + MEMBERS_PER_BATCH)});
  }
}

static uint64_t tail_addr(const struct islands *islands, uint32_t section_id) {
  return islands->placement->addrs[section_id] + islands->extents->sizes[section_id];
}

const struct code_run *islands_run_of(const struct islands *islands, uint32_t section_id) {
  uint64_t addr = islands->placement->addrs[section_id];
  vec_each (run, &islands->runs)
    if (run->output_id == islands->placement->output_ids[section_id] &&
        addr < tail_addr(islands, run->members[run->count - 1]))
      return run;
  return NULL;
}

// How many members start at or before `addr`.
static uint32_t count_up_to(const struct islands *islands, const struct code_run *run,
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

// The last that will do among the first `count` members.
static uint32_t last_host(const struct islands *islands, const struct code_run *run, uint32_t count,
                          uint64_t addr, struct reloc_range range) {
  for (uint32_t back = 1; back <= min_u64(count, HOST_SEARCH_LIMIT); back++) {
    uint32_t id = run->members[count - back];
    if (islands_is_plain_code(islands, id) &&
        reloc_range_holds(range, tail_addr(islands, id) - addr))
      return id;
  }
  return SECTION_NONE;
}

// Code is cut into stretches of half a branch's reach, and each prefers an island at its end. So
// there are few islands, and the other half of the reach is left for their growth.
static uint32_t host_in_run(const struct islands *islands, const struct code_run *run,
                            uint64_t addr, struct reloc_range range) {
  if (run->falls_through)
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

uint32_t islands_choose_host(const struct islands *islands, const struct code_run *run,
                             uint64_t addr, struct reloc_range range) {
  uint32_t host_id = host_in_run(islands, run, addr, range);
  vec_each (other, &islands->runs) {
    if (host_id)
      break;
    if (run->falls_through || other->output_id == run->output_id)
      host_id = host_in_run(islands, other, addr, range);
  }
  return host_id;
}

struct island_spot islands_reserve(struct islands *islands, uint32_t host_id, uint32_t size,
                                   uint32_t alignment) {
  // A host that is less aligned gives enough room to align the address, wherever it lands.
  uint64_t sure_alignment = min_u64(alignment, 1ULL << islands->extents->align_log2[host_id]);
  uint64_t offset = align_up(islands->extents->sizes[host_id], sure_alignment);
  islands->extents->sizes[host_id] = offset + (alignment - sure_alignment) + size;
  islands->has_grown = true;
  return (struct island_spot){host_id, alignment, offset};
}
