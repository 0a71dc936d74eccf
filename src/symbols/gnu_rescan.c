#include "symbols/gnu_rescan.h"

#include "base/sort.h"
#include "input/ir.h"
#include "symbols/gnu_pass.h"
#include "symbols/lld_pass.h"
#include "symbols/resolve.h"

// A slot is a place in the order of the files: before, at or after one of the trial's openings.
enum side { BEFORE, AT, AFTER, SIDE_COUNT };

static uint32_t slot_of(size_t opening_index, enum side side) {
  return (uint32_t)opening_index * SIDE_COUNT + side;
}

struct rescan {
  struct pass *pass;
  const gathered_file_vec *gathered;
  const gnu_opening_vec *openings; // The trial's.
  size_t first_ir;                 // The opening that linked the first file of IR.
  uint64_t *weak_keys; // By name id: the key of the first file to define it weakly, or 0.
  keyed_id_vec order;  // The files so far, each keyed by its slot and then its rank there.
};

static size_t find_first_ir(const gnu_opening_vec *openings) {
  vec_each (opening, openings)
    if (opening->purpose == OPENED_TO_LINK && ir_is_source_of(opening->file))
      return (size_t)(opening - openings->items);
  return 0;
}

// Of two weak definitions, skald takes that of the earlier file, and GNU ld the one that it read
// first. So a member must not overtake one, even for the image's sake. COMDAT copies are alike.
static void place_file(struct rescan *rescan, uint32_t file_id, uint64_t key) {
  const struct input_file *file = rescan->pass->interning->inputs.items[file_id];
  struct file_names own = rescan->pass->interning->files.items[file_id];
  for (uint32_t i = 0; i < own.count; i++) {
    if (!(own.uses[i] & USE_WEAK) || (rescan->pass->uses.items[own.ids[i]] & USE_EXCLUSIVE))
      continue;
    uint32_t index = input_file_symbol_section(file, file->first_global + i);
    if (index >= file->section_count || !(file->sections[index].flags & SHF_GROUP))
      key = max_u64(key, rescan->weak_keys[own.ids[i]]);
  }
  for (uint32_t i = 0; i < own.count; i++)
    if ((own.uses[i] & USE_WEAK) && !rescan->weak_keys[own.ids[i]])
      rescan->weak_keys[own.ids[i]] = key;
  vec_push(&rescan->order, (struct keyed_id){key, file_id});
}

// They keep their order. Those that the trial did not link are the compiler's.
static void place_early_files(struct rescan *rescan) {
  struct interning *interning = rescan->pass->interning;
  keyed_id_vec linked = gnu_openings_of_linked(rescan->openings);
  uint64_t slot = 0;
  vec_each (id, &rescan->pass->linked) {
    const struct input_file *file = interning->inputs.items[*id];
    const struct keyed_id *found = sort_find(&linked, gnu_file_key(file));
    if (!found)
      vec_push(&interning->gnu_openings, (struct gnu_opening){file, .purpose = OPENED_FROM_LTO});
    slot = max_u64(slot, slot_of(found ? found->id : rescan->first_ir, AT));
    place_file(rescan, *id, slot << 32);
  }
  vec_free(&linked);
}

// By gathered file: where an archive's late members go. That is after the members that it gave when
// it was first searched. If it gave none, they go before the next object on the line, if there is
// one. Otherwise they go last, or last but one if the last file is an object.
static uint32_t *list_slots(const struct rescan *rescan) {
  const gathered_file_vec *gathered = rescan->gathered;
  uint32_t *slots = memory_alloc(gathered->count, sizeof *slots), next_slot = 0;
  memset(slots, 0xff, gathered->count * sizeof *slots);
  for (size_t index = 0; index < rescan->openings->count; index++) {
    const struct gnu_opening *opening = &rescan->openings->items[index];
    if (opening->purpose != OPENED_TO_LINK)
      continue;
    bool is_member = gathered->items[opening->source_index].content == CONTENT_ARCHIVE;
    if (!opening->is_in_later_round)
      slots[opening->source_index] = slot_of(index, is_member ? AFTER : BEFORE);
    next_slot = slot_of(index + is_member, BEFORE);
  }
  for (size_t source = gathered->count; source-- > 0;) {
    if (slots[source] == UINT32_MAX)
      slots[source] = next_slot;
    else if (gathered->items[source].content != CONTENT_ARCHIVE)
      next_slot = slots[source];
  }
  return slots;
}

// The search begins at the first file of IR, or at the start of its group.
static uint32_t find_start(const struct rescan *rescan) {
  const struct gathered_file *files = rescan->gathered->items;
  uint32_t start = rescan->openings->items[rescan->first_ir].source_index;
  uint32_t group_number = files[start].flags.group_number;
  while (group_number && start && files[start - 1].flags.group_number == group_number)
    start--;
  return start;
}

// The members of one archive stay together. Archives that share a slot come in the order in which
// they first give one.
static void place_late_members(struct rescan *rescan) {
  struct pass *pass = rescan->pass;
  const gnu_opening_vec *openings = &pass->interning->gnu_openings;
  size_t next_opening = openings->count, early_count = pass->linked.count;
  gnu_pass_search_again(pass, rescan->gathered, find_start(rescan));
  uint32_t *slots = list_slots(rescan);
  uint32_t *ranks = memory_alloc_zeroed(rescan->gathered->count, sizeof *ranks);
  for (uint32_t i = (uint32_t)early_count; i < pass->linked.count; i++) {
    uint32_t source = openings->items[next_opening++].source_index;
    ranks[source] = ranks[source] ? ranks[source] : i + 1;
    place_file(rescan, pass->linked.items[i], (uint64_t)slots[source] << 32 | ranks[source]);
  }
  memory_free(ranks);
  memory_free(slots);
}

// GNU ld would fail for want of these.
static void add_missed_members(struct rescan *rescan) {
  struct pass *pass = rescan->pass;
  for (uint32_t id = 1; id < pass->uses.count; id++)
    if (pass_is_unmet(pass->uses.items[id]))
      vec_push(&pass->open, id);
  lld_pass_follow(pass);
  for (size_t i = rescan->order.count; i < pass->linked.count; i++)
    vec_push(&rescan->order, (struct keyed_id){UINT64_MAX, pass->linked.items[i]});
}

void gnu_rescan(struct pass *pass, const struct symbol_requests *requests) {
  const gnu_opening_vec *openings = &requests->trial->gnu_openings;
  struct rescan rescan = {pass, requests->gathered, openings, find_first_ir(openings),
                          .weak_keys =
                              memory_alloc_zeroed(pass->interning->names->count, sizeof(uint64_t))};
  vec_append(&pass->interning->gnu_openings, openings);
  place_early_files(&rescan);
  place_late_members(&rescan);
  add_missed_members(&rescan);
  sort_by_key(rescan.order.items, rescan.order.count);
  for (size_t i = 0; i < pass->linked.count; i++)
    pass->linked.items[i] = rescan.order.items[i].id;
  memory_free(rescan.weak_keys);
  vec_free(&rescan.order);
}
