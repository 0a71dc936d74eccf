#include "symbols/gnu_rescan.h"

#include "base/number_map.h"
#include "base/sort.h"
#include "input/ir.h"
#include "symbols/gnu_pass.h"
#include "symbols/resolve.h"

struct rescan {
  struct pass pass;
  const gathered_file_vec *gathered;
  uint32_t *anchors;  // By gathered file: after how many of the early files its members go.
  bool *is_used;      // By gathered file: whether it gave a file when it was first searched.
  keyed_id_vec order; // The files so far, each keyed by its anchor and then by its precedence.
  struct number_map weak_definers; // By name id: the first early file's place, from 1.
};

static void note_weak_definitions(struct rescan *rescan, uint32_t file_id) {
  struct file_names own = rescan->pass.interning->files.items[file_id];
  for (uint32_t i = 0; i < own.count; i++)
    if (own.uses[i] & USE_WEAK)
      number_map_add(&rescan->weak_definers, own.ids[i], (uint32_t)rescan->pass.linked.count);
}

// The members of an unused archive go just before the next file that is no member.
static void anchor_unused_archives(struct rescan *rescan, const id_vec *early) {
  const struct input_file *const *files = rescan->pass.interning->inputs.items;
  uint32_t anchor = 0;
  for (size_t source = 0; source < rescan->gathered->count; source++) {
    anchor = (uint32_t)max_u64(anchor, rescan->anchors[source]);
    while (anchor < early->count && files[early->items[anchor]]->archive_path)
      anchor++;
    if (!rescan->is_used[source])
      rescan->anchors[source] = anchor;
  }
}

// The files that the trial did not link are the compiler's. They count with the file before them.
static void place_early_files(struct rescan *rescan, const id_vec *early) {
  struct interning *interning = rescan->pass.interning;
  keyed_id_vec sources = gnu_openings_of_linked(&interning->gnu_openings);
  uint32_t source = 0;
  vec_each (id, early) {
    const struct keyed_id *found = sort_find(&sources, gnu_file_key(interning->inputs.items[*id]));
    if (found)
      source = interning->gnu_openings.items[found->id].source_index;
    else
      vec_push(&interning->gnu_openings,
               (struct gnu_opening){interning->inputs.items[*id], .purpose = OPENED_FROM_LTO});
    pass_link(&rescan->pass, *id);
    note_weak_definitions(rescan, *id);
    size_t place = rescan->pass.linked.count;
    if (!found || !interning->gnu_openings.items[found->id].is_in_later_round) {
      rescan->anchors[source] = (uint32_t)place;
      rescan->is_used[source] = true;
    }
    vec_push(&rescan->order, (struct keyed_id){(uint64_t)place << 32, *id});
  }
  anchor_unused_archives(rescan, early);
  vec_free(&sources);
}

// The search begins at the first file of IR, or at the start of its group.
static uint32_t find_start(const gathered_file_vec *gathered, const gnu_opening_vec *openings) {
  vec_each (opening, openings) {
    if (opening->purpose != OPENED_TO_LINK || !ir_is_source_of(opening->file))
      continue;
    uint32_t start = opening->source_index,
             group_number = gathered->items[start].flags.group_number;
    while (group_number && start && gathered->items[start - 1].flags.group_number == group_number)
      start--;
    return start;
  }
  return 0;
}

// Of two weak definitions, skald takes that of the earlier file, and GNU ld the one that it read
// first. So a member must not overtake one, even for the image's sake. COMDAT copies are alike.
static bool would_change_winner(const struct rescan *rescan, uint32_t file_id, uint32_t anchor) {
  const struct input_file *file = rescan->pass.interning->inputs.items[file_id];
  struct file_names own = rescan->pass.interning->files.items[file_id];
  for (uint32_t i = 0; i < own.count; i++) {
    uint32_t index = input_file_symbol_section(file, file->first_global + i);
    if ((own.uses[i] & USE_WEAK) && !(rescan->pass.uses.items[own.ids[i]] & USE_EXCLUSIVE) &&
        number_map_find(&rescan->weak_definers, own.ids[i]) > anchor &&
        !(index < file->section_count && (file->sections[index].flags & SHF_GROUP)))
      return true;
  }
  return false;
}

static void place_late_members(struct rescan *rescan, const id_vec *late) {
  struct pass *pass = &rescan->pass;
  const gnu_opening_vec *openings = &pass->interning->gnu_openings;
  size_t next_opening = openings->count, early_count = pass->linked.count;
  gnu_pass_search_again(pass, rescan->gathered, find_start(rescan->gathered, openings), late);
  for (size_t i = early_count; i < pass->linked.count; i++) {
    uint32_t id = pass->linked.items[i];
    uint32_t source = openings->items[next_opening++].source_index;
    uint64_t anchor = rescan->anchors[source];
    if (would_change_winner(rescan, id, (uint32_t)anchor))
      anchor = early_count;
    vec_push(&rescan->order,
             (struct keyed_id){anchor << 32 | (rescan->is_used[source] ? 1 : 2), id});
  }
  // GNU ld would have left these out, and failed.
  vec_each (id, late)
    if (!pass->is_linked.items[*id])
      vec_push(&rescan->order, (struct keyed_id){UINT64_MAX, *id});
}

void gnu_rescan_order(struct interning *interning, const struct symbol_requests *requests,
                      id_vec *linked, size_t early_count) {
  const gathered_file_vec *gathered = requests->gathered;
  struct rescan rescan = {{.interning = interning},
                          gathered,
                          .anchors = memory_alloc_zeroed(gathered->count + 1, sizeof(uint32_t)),
                          .is_used = memory_alloc_zeroed(gathered->count + 1, sizeof(bool))};
  vec_append(&interning->gnu_openings, &requests->trial->gnu_openings);
  pass_make_room(&rescan.pass);
  place_early_files(&rescan, &(id_vec){linked->items, early_count, 0});
  place_late_members(&rescan,
                     &(id_vec){linked->items + early_count, linked->count - early_count, 0});
  sort_by_key(rescan.order.items, rescan.order.count);
  for (size_t i = 0; i < linked->count; i++)
    linked->items[i] = rescan.order.items[i].id;
  vec_free(&rescan.order);
  number_map_free(&rescan.weak_definers);
  memory_free(rescan.is_used);
  memory_free(rescan.anchors);
  pass_free(&rescan.pass);
}
