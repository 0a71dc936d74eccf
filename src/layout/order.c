// The order of the sections within a run: by a script's sorting commands, by a list of symbols or
// of sections, by a profile, by chance, or by the sections that they describe. Ties keep the order
// of the inputs.
#include <stdlib.h>

#include "layout/state.h"
#include "plan/rules.h"

enum { LAST_PRIORITY = 65535 };

struct sorter {
  const struct layout *layout;
  const struct plan_rule *rule;
};

// The number that ends a name such as .init_array.00101, or -1. In .ctors and .dtors the numbers
// count down from 65535.
static long init_priority(const char *name) {
  const char *dot = strrchr(name, '.');
  if (!dot || dot[1] < '0' || dot[1] > '9')
    return -1;
  char *end;
  long number = strtol(dot + 1, &end, 10);
  if (*end)
    return -1;
  return text_after(name, ".ctors.") || text_after(name, ".dtors.") ? LAST_PRIORITY - number
                                                                    : number;
}

static int compare_numbers(int64_t a, int64_t b) {
  return (a > b) - (a < b);
}

// Sections without a priority follow those that have one, but GNU ld compares them by name.
static int compare_priorities(const struct policy *policy, const char *a, const char *b) {
  long first = init_priority(a), second = init_priority(b);
  if (first == second || (policy->makes_gnu_image && (first < 0 || second < 0)))
    return strcmp(a, b);
  return (uint64_t)first < (uint64_t)second ? -1 : 1;
}

// Dead sections are compared too: see interleave.c.
static uint8_t align_log2_of(const struct layout *layout, uint32_t id) {
  return chunks_has(layout->chunks, id) ? layout->chunks->align_log2[id]
                                        : layout->matches->sections->items[id].align_log2;
}

static int compare_by_key(const struct layout *layout, enum sort_key key, uint32_t a, uint32_t b) {
  const struct section *sections = layout->matches->sections->items;
  switch (key) {
  case SORT_NAME:
    return strcmp(sections[a].name, sections[b].name);
  case SORT_ALIGNMENT:
    return compare_numbers(align_log2_of(layout, b), align_log2_of(layout, a));
  case SORT_INIT_PRIORITY:
    return compare_priorities(layout->plan->policy, sections[a].name, sections[b].name);
  default:
    return 0;
  }
}

static int compare_files(const struct input_file *a, const struct input_file *b) {
  if (!a->path || !b->path)
    return compare_numbers(!!a->path, !!b->path);
  int order = strcmp(a->archive_path ? a->archive_path : a->path,
                     b->archive_path ? b->archive_path : b->path);
  return order ? order : strcmp(a->path, b->path);
}

int layout_compare_members(const struct layout *layout, const struct plan_rule *rule, uint32_t a,
                           uint32_t b) {
  const struct section_table *table = layout->matches->sections;
  struct sort_order by_file = rule->syntax->file_order, by_section = rule->order;
  int order = by_file.keys[0] == SORT_NAME
                  ? compare_files(section_file(table, a), section_file(table, b))
                  : 0;
  if (order)
    return by_file.is_reversed ? -order : order;
  for (size_t i = 0; i < COUNT_OF(by_section.keys) && !order; i++)
    order = compare_by_key(layout, by_section.keys[i], a, b);
  return by_section.is_reversed ? -order : order;
}

static int compare_members(const void *first, const void *second, void *context) {
  const struct sorter *sorter = context;
  uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  int order = layout_compare_members(sorter->layout, sorter->rule, a, b);
  return order ? order : compare_numbers(a, b);
}

typedef uint64_t member_key(const void *context, uint32_t section_id);

// Returns whether anything moved.
static bool sort_run(struct run *run, member_key *key_of, const void *context) {
  uint32_t count = run->tally.count;
  struct keyed_id *items = memory_alloc(count, sizeof *items);
  for (uint32_t i = 0; i < count; i++)
    items[i] = (struct keyed_id){key_of(context, run->members[i]), run->members[i]};
  sort_by_key(items, count);
  bool has_moved = false;
  for (uint32_t i = 0; i < count; i++) {
    has_moved |= run->members[i] != items[i].id;
    run->members[i] = items[i].id;
  }
  memory_free(items);
  run->is_placed &= !has_moved;
  return has_moved;
}

static uint64_t rank_key(const void *ranks, uint32_t section_id) {
  return ((const uint32_t *)ranks)[section_id];
}

struct sorting {
  struct layout *layout;
  struct section_ranks ranks;
  id_vec rule_ids;
};

static void sort_rule(void *context, size_t index, unsigned worker UNUSED) {
  const struct sorting *sorting = context;
  uint32_t rule_id = sorting->rule_ids.items[index];
  struct sorter sorter = {sorting->layout, &sorting->layout->plan->rules.items[rule_id]};
  struct run *run = &sorting->layout->runs[rule_id];
  if (rule_is_sorted(sorter.rule)) {
    qsort_r(run->members, run->tally.count, sizeof *run->members, compare_members, &sorter);
    return;
  }
  // The sorts are stable, so each keeps the order of the one before among its ties.
  shuffled_order_apply(sorting->layout->env, sorting->layout->matches->sections, run->members,
                       run->tally.count);
  if (sorting->ranks.by_symbol)
    sort_run(run, rank_key, sorting->ranks.by_symbol);
  if (sorting->ranks.by_name)
    sort_run(run, rank_key, sorting->ranks.by_name);
  if (sorting->ranks.by_reach)
    sort_run(run, rank_key, sorting->ranks.by_reach);
}

static void sort_huge_debug_runs(struct layout *layout) {
  const uint32_t *ranks = NULL;
  for (struct run *run = layout->runs; run < layout->runs + layout->plan->rules.count; run++) {
    if (!run->members || run->tally.count < 2 ||
        !dwarf_order_is_needed(layout->chunks, run->members, run->tally.count))
      continue;
    ranks = ranks ? ranks : dwarf_order_ranks(layout->env, layout->matches->sections);
    sort_run(run, rank_key, ranks);
  }
}

void layout_sort_members(struct layout *layout, struct section_ranks ranks) {
  struct sorting sorting = {.layout = layout, .ranks = ranks};
  bool reorders = ranks.by_symbol || ranks.by_name || layout->env->options->order.shuffles.count;
  for (uint32_t id = 0; id < layout->plan->rules.count; id++) {
    const struct plan_rule *rule = &layout->plan->rules.items[id];
    bool is_in_got =
        ranks.by_reach && rule->output_id == layout->matches->output_ids[SYNTHETIC_GOT];
    bool is_ranked = (reorders || is_in_got) && rule->order.keys[0] != SORT_NONE;
    if (rule->output_id && layout->runs[id].tally.count > 1 && (is_ranked || rule_is_sorted(rule)))
      vec_push(&sorting.rule_ids, id);
  }
  pool_for(layout->env->pool, sorting.rule_ids.count, sort_rule, &sorting);
  vec_free(&sorting.rule_ids);
  if (layout->plan->policy->makes_gnu_image)
    layout_interleave(layout);
  sort_huge_debug_runs(layout);
}

static uint64_t link_key(const void *context, uint32_t section_id) {
  const struct layout *layout = context;
  return layout->placement.addrs[layout->matches->sections->items[section_id].linked_id];
}

static uint64_t unwind_key(const void *context, uint32_t section_id) {
  const struct layout *layout = context;
  return placement_order_key(&layout->placement, layout->chunks,
                             layout->matches->sections->items[section_id].linked_id);
}

static bool is_unwind_index(const struct layout *layout, uint32_t output_id) {
  const struct unwind_index_abi *abi = layout->env->target->sections.unwind_index;
  return abi && layout_output(layout, output_id)->type == abi->section_type;
}

// The unwinder does a binary search of all of .ARM.exidx, so it is sorted as one run, however many
// rules gather it. Their runs are adjacent in `members`.
static bool sort_unwind_index(struct layout *layout, uint32_t output_id) {
  struct run whole = {.tally = layout->states[output_id].tally};
  vec_each (step, &layout_planned(layout, output_id)->steps) {
    if (step->kind != STATEMENT_INPUT)
      continue;
    whole.members = whole.members ? whole.members : layout->runs[step->id].members;
    layout->runs[step->id].is_placed = false;
  }
  return whole.members && sort_run(&whole, unwind_key, layout);
}

bool layout_sort_by_links(struct layout *layout) {
  bool has_moved = false;
  vec_each (id, &layout->placement.file_order)
    if (is_unwind_index(layout, *id))
      has_moved |= sort_unwind_index(layout, *id);
  for (uint32_t id = 0; id < layout->plan->rules.count; id++) {
    struct run *run = &layout->runs[id];
    if (run->members && (run->tally.any_traits & SHF_LINK_ORDER) &&
        !is_unwind_index(layout, layout->plan->rules.items[id].output_id))
      has_moved |= sort_run(run, link_key, layout);
  }
  return has_moved;
}
