#include "symbols/gnu_rescan.h"

#include "base/sort.h"
#include "input/ir.h"
#include "symbols/gnu_pass.h"
#include "symbols/resolve.h"

struct rescan {
  struct pass pass;
  const gathered_file_vec *gathered;
  uint32_t *anchors;  // By gathered file: after how many of the early files its members go.
  keyed_id_vec order; // The files so far, each keyed by its anchor and then its gathered file.
};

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
    rescan->anchors[source] = (uint32_t)rescan->pass.linked.count;
    vec_push(&rescan->order, (struct keyed_id){(uint64_t)rescan->anchors[source] << 32, *id});
  }
  for (size_t index = 1; index < rescan->gathered->count; index++)
    if (!rescan->anchors[index])
      rescan->anchors[index] = rescan->anchors[index - 1];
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

static void place_late_members(struct rescan *rescan, const id_vec *late) {
  struct pass *pass = &rescan->pass;
  const gnu_opening_vec *openings = &pass->interning->gnu_openings;
  size_t next_opening = openings->count, early_count = pass->linked.count;
  gnu_pass_search_again(pass, rescan->gathered, find_start(rescan->gathered, openings), late);
  for (size_t i = early_count; i < pass->linked.count; i++) {
    uint32_t source = openings->items[next_opening++].source_index;
    vec_push(&rescan->order,
             (struct keyed_id){(uint64_t)rescan->anchors[source] << 32 | (source + 1),
                               pass->linked.items[i]});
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
                          .anchors = memory_alloc_zeroed(gathered->count + 1, sizeof(uint32_t))};
  vec_append(&interning->gnu_openings, &requests->trial->gnu_openings);
  pass_make_room(&rescan.pass);
  place_early_files(&rescan, &(id_vec){linked->items, early_count, 0});
  place_late_members(&rescan,
                     &(id_vec){linked->items + early_count, linked->count - early_count, 0});
  sort_by_key(rescan.order.items, rescan.order.count);
  for (size_t i = 0; i < linked->count; i++)
    linked->items[i] = rescan.order.items[i].id;
  vec_free(&rescan.order);
  memory_free(rescan.anchors);
  pass_free(&rescan.pass);
}
