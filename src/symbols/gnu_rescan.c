#include "symbols/gnu_rescan.h"

#include "base/sort.h"
#include "input/ir.h"
#include "symbols/resolve.h"

struct rescan {
  struct pass pass;
  const gathered_file_vec *gathered;
  keyed_id_vec late;  // The members to place, in the order of their archives.
  uint32_t *anchors;  // By gathered file: after how many of the early files its members go.
  keyed_id_vec order; // The files so far, each keyed by its anchor and then its gathered file.
};

static void note_opening(struct rescan *rescan, uint32_t file_id, struct gnu_opening opening) {
  opening.file = rescan->pass.interning->inputs.items[file_id];
  vec_push(&rescan->pass.interning->gnu_openings, opening);
}

// The files that the trial did not link are the compiler's. They count with the file before them.
static void place_early_files(struct rescan *rescan, const id_vec *early) {
  const struct interning *interning = rescan->pass.interning;
  keyed_id_vec sources = gnu_openings_of_linked(&interning->gnu_openings);
  uint32_t source = 0;
  vec_each (id, early) {
    const struct keyed_id *found = sort_find(&sources, gnu_file_key(interning->inputs.items[*id]));
    if (found)
      source = interning->gnu_openings.items[found->id].source_index;
    else
      note_opening(rescan, *id, (struct gnu_opening){.purpose = OPENED_FROM_LTO});
    pass_link(&rescan->pass, *id);
    rescan->anchors[source] = (uint32_t)rescan->pass.linked.count;
    vec_push(&rescan->order, (struct keyed_id){(uint64_t)rescan->anchors[source] << 32, *id});
  }
  for (size_t index = 1; index < rescan->gathered->count; index++)
    if (!rescan->anchors[index])
      rescan->anchors[index] = rescan->anchors[index - 1];
  vec_free(&sources);
}

// Returns whether it linked any member.
static bool search_once(struct rescan *rescan, uint32_t source) {
  size_t old_count = rescan->order.count;
  vec_each (member, &rescan->late) {
    const char *path = rescan->pass.interning->inputs.items[member->id]->archive_path;
    if (rescan->pass.is_linked.items[member->id] || !path ||
        !text_equal(path, rescan->gathered->items[source].file->path) ||
        !pass_is_wanted(&rescan->pass, member->id))
      continue;
    pass_link(&rescan->pass, member->id);
    note_opening(rescan, member->id,
                 (struct gnu_opening){.source_index = source, .purpose = OPENED_TO_LINK});
    vec_push(&rescan->order,
             (struct keyed_id){(uint64_t)rescan->anchors[source] << 32 | (source + 1), member->id});
  }
  return rescan->order.count > old_count;
}

static void search_group(struct rescan *rescan, uint32_t begin, uint32_t end) {
  for (size_t old_count = SIZE_MAX; old_count != rescan->order.count;) {
    old_count = rescan->order.count;
    for (uint32_t source = begin; source < end; source++)
      while (rescan->gathered->items[source].content == CONTENT_ARCHIVE &&
             search_once(rescan, source)) {
      }
  }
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

void gnu_rescan_order(struct interning *interning, const struct symbol_requests *requests,
                      id_vec *linked, size_t early_count) {
  const gathered_file_vec *gathered = requests->gathered;
  struct rescan rescan = {{.interning = interning},
                          gathered,
                          .anchors = memory_alloc_zeroed(gathered->count + 1, sizeof(uint32_t))};
  vec_append(&interning->gnu_openings, &requests->trial->gnu_openings);
  for (size_t i = early_count; i < linked->count; i++)
    vec_push(&rescan.late, (struct keyed_id){linked->items[i], linked->items[i]});
  sort_by_key(rescan.late.items, rescan.late.count);
  pass_make_room(&rescan.pass);
  place_early_files(&rescan, &(id_vec){linked->items, early_count, 0});
  for (uint32_t begin = find_start(gathered, &interning->gnu_openings), end = begin + 1;
       begin < gathered->count; begin = end++) {
    uint32_t group_number = gathered->items[begin].flags.group_number;
    while (group_number && end < gathered->count &&
           gathered->items[end].flags.group_number == group_number)
      end++;
    search_group(&rescan, begin, end);
  }
  // GNU ld would have left these out, and failed.
  vec_each (member, &rescan.late)
    if (!rescan.pass.is_linked.items[member->id])
      vec_push(&rescan.order, (struct keyed_id){UINT64_MAX, member->id});
  sort_by_key(rescan.order.items, rescan.order.count);
  for (size_t i = 0; i < linked->count; i++)
    linked->items[i] = rescan.order.items[i].id;
  vec_free(&rescan.order);
  vec_free(&rescan.late);
  memory_free(rescan.anchors);
  pass_free(&rescan.pass);
}
