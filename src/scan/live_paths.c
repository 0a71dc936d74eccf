// The scan reaches sections in no fixed order, and notes no reasons. This walks its graph again,
// breadth first, so that each path to a root is a shortest one, and always the same.
#include "scan/scanner.h"

struct walk {
  const struct scanner *scanner;
  struct live_step *steps; // By node.
  id_vec queue;
};

// For a node that is no section. Its list may hold more of the kind.
static void follow_list(struct walk *walk, uint32_t node, struct live_step step) {
  vec_each (id, &walk->scanner->bounded.items[node - walk->scanner->sections->count]) {
    if (!walk->steps[*id].cause) {
      walk->steps[*id] = step;
      vec_push(&walk->queue, *id);
    }
  }
}

static void reach(struct walk *walk, uint32_t node, struct live_step step) {
  if (!node || walk->steps[node].cause)
    return;
  walk->steps[node] = step;
  uint32_t section_count = walk->scanner->sections->count;
  if (node < section_count) {
    vec_push(&walk->queue, node);
    return;
  }
  if (step.cause == LIVE_BY_RELOC)
    step.cause = node < walk->scanner->first_feed_node ? LIVE_BY_BOUNDS : LIVE_BY_ASSIGNMENT;
  follow_list(walk, node, step);
}

static void follow_relocs(struct walk *walk, uint32_t section_id, uint32_t begin, uint32_t end,
                          struct live_step step) {
  const struct scanner *scanner = walk->scanner;
  const struct section *section = &scanner->sections->items[section_id];
  const uint32_t *referents = scanner->file_referents[section->file_id];
  const uint8_t *is_used = scanner_is_divided(scanner, section_id)
                               ? scanner->divided_tables[section->file_id].is_used
                               : NULL;
  for (step.detail = begin; step.detail < end; step.detail++)
    if (!is_used || is_used[step.detail])
      reach(walk, referent_node(referents[section->relocs[step.detail].symbol_index]), step);
}

static void follow_section(struct walk *walk, uint32_t id) {
  const struct scanner *scanner = walk->scanner;
  const struct scan *scan = scanner->result;
  const struct section *section = &scanner->sections->items[id];
  if ((section_is_loaded(section) && !section_is_unwind_table(section)) ||
      section_is_unloaded_note(section))
    follow_relocs(walk, id, 0, section->reloc_count, (struct live_step){LIVE_BY_RELOC, id, 0});
  for (const struct eh_attachment *fde = scan->frames->attachments[id]; fde; fde = fde->next) {
    const struct eh_record *records = fde->section->records;
    const uint32_t numbers[] = {fde->record, records[fde->record].cie};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
      follow_relocs(walk, fde->section->section_id, records[numbers[i]].first_reloc,
                    records[numbers[i] + 1].first_reloc,
                    (struct live_step){LIVE_BY_UNWINDING, id, 0});
  }
  struct live_step companion = {LIVE_BY_GROUP_OR_LINK, id, 0};
  for (uint32_t next = scan->first_link_order[id]; next; next = scan->next_link_order[next])
    reach(walk, next, companion);
  if (scanner->result->group_rings)
    reach(walk, scanner->result->group_rings[id], companion);
}

const struct live_step *scanner_find_paths(const struct scanner *scanner) {
  const struct section_table *sections = scanner->sections;
  struct walk walk = {.scanner = scanner,
                      .steps = arena_array(scanner->env->arena, struct live_step,
                                           sections->count + scanner->bounded.count)};
  id_vec roots = scanner_list_root_symbols(scanner);
  vec_each (id, &roots)
    reach(&walk, referent_node(scanner->referents.globals[*id]),
          (struct live_step){LIVE_BY_SYMBOL, 0, *id});
  vec_free(&roots);
  for (uint32_t id = SYNTHETIC_COUNT; id < sections->count; id++)
    if (live_set_has(&scanner->live, id) && scanner_is_root_section(scanner, id))
      reach(&walk, id, (struct live_step){.cause = LIVE_BY_SECTION});
  id_vec unloaded = scanner_list_unloaded_roots(scanner);
  vec_each (id, &unloaded) {
    id_vec nodes = scanner_list_referents(scanner, *id);
    vec_each (node, &nodes)
      reach(&walk, *node, (struct live_step){LIVE_BY_GROUP_OR_LINK, *id, 0});
    vec_free(&nodes);
  }
  vec_free(&unloaded);
  for (size_t i = 0; i < walk.queue.count; i++) {
    uint32_t node = walk.queue.items[i];
    if (node < sections->count)
      follow_section(&walk, node);
    else
      follow_list(&walk, node, walk.steps[node]);
  }
  vec_free(&walk.queue);
  return walk.steps;
}
