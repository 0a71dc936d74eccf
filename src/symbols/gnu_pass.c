#include "symbols/gnu_pass.h"

#include "base/heap.h"
#include "input/shared_library.h"

// Files that are searched together: the members of an archive, those between --start-lib and
// --end-lib, or else one file.
struct search_unit {
  uint32_t first_id;
  id_vec turn_indices;
  id_vec common_definers; // For GNU ld's image: the members that define a name that is common.
  // The files that define a name that has been sought. Each entry is the number of the search that
  // will come to the file, above its id. So no search walks past the other members.
  struct heap candidates;
  uint32_t search_number;
  uint32_t last_id;  // Where that search is.
  bool is_scheduled; // It is being searched, or a turn has been made due for its candidates.
};

// One appearance of a unit on the command line.
struct turn {
  uint32_t unit_index, position, group_number;
  uint32_t source_index;
  uint32_t seen_count; // Of the unit's `common_definers`.
  bool is_probed;      // See OPENED_FOR_MACHINE.
};

struct definer {
  uint32_t file_id, next;
};

struct gnu_pass {
  struct pass pass;
  VEC(struct search_unit) units;
  VEC(struct turn) turns;
  uint32_t *unit_indices; // By file id.
  uint8_t *is_candidate;  // By file id.
  uint32_t name_count;
  uint32_t *first_definers;     // By name id: an index into `definers`, or 0.
  uint8_t *sought_uses;         // By name id: its uses when its definers were last made candidates.
  uint8_t *has_library_value;   // By name id: see pass_is_block_data.
  VEC(struct definer) definers; // Lists of the files that are linked only on demand.
  id_vec deferred_ids;          // To be candidates when the present turn is over.
  id_vec overlooked_ids;        // The same, but these make the group go round again.
  const struct name_request *next_request, *end_request;
  bool is_past_the_end;
  // The group that is being searched: its turns, and those of them that have work to do. Each entry
  // is the number of a round through the group, above a turn's index.
  uint32_t first_turn, end_turn;
  struct heap due_turns;
  uint64_t now; // The entry whose turn it is.
};

static const struct input_file *file_at(const struct gnu_pass *gnu, uint32_t file_id) {
  return gnu->pass.interning->inputs.items[file_id];
}

static bool is_on_demand(const struct input_file *file) {
  return file->is_lazy || (file->kind == FILE_SHARED && file->is_as_needed);
}

static void add_definer(struct gnu_pass *gnu, uint32_t file_id) {
  struct file_names own = gnu->pass.interning->files.items[file_id];
  for (uint32_t i = 0; i < own.count; i++) {
    if (own.uses[i] & (USE_DEFINES | USE_SHARED)) {
      uint32_t *first = &gnu->first_definers[own.ids[i]];
      vec_push(&gnu->definers, (struct definer){file_id, *first});
      *first = (uint32_t)gnu->definers.count - 1;
    }
  }
}

static void make_units(struct gnu_pass *gnu) {
  for (uint32_t id = 1; id < gnu->pass.interning->inputs.count; id++) {
    const struct input_file *last = file_at(gnu, id - 1), *file = file_at(gnu, id);
    if (!last->is_lazy || !file->is_lazy || last->archive_path != file->archive_path)
      vec_push(&gnu->units, (struct search_unit){.first_id = id});
    gnu->unit_indices[id] = (uint32_t)gnu->units.count - 1;
    if (is_on_demand(file))
      add_definer(gnu, id);
  }
}

// An archive or a shared library that is named again has no files of its own, only another turn.
static void make_turns(struct gnu_pass *gnu, const gathered_file_vec *gathered) {
  struct str_map searchable = {0}; // By path: the index of its unit.
  uint32_t next = 0;
  vec_each (entry, gathered) {
    struct turn turn = {.position = entry->position,
                        .group_number = entry->flags.group_number,
                        .source_index = (uint32_t)(entry - gathered->items),
                        .is_probed = entry->was_searched || entry->flags.is_static};
    struct str path = str_from(entry->file->path);
    const uint32_t *earlier = str_map_find(&searchable, path);
    if (earlier && !entry->flags.is_whole_archive) {
      turn.unit_index = *earlier;
      vec_push(&gnu->turns, turn);
    }
    for (; next < gnu->units.count; next++) {
      const struct input_file *file = file_at(gnu, gnu->units.items[next].first_id);
      if (file->position > entry->position)
        break;
      turn.unit_index = next;
      vec_push(&gnu->turns, turn);
      turn.is_probed = false;
      if (file->kind == FILE_SHARED || (file->is_lazy && file->archive_path))
        str_map_add(&searchable, path, next);
    }
  }
  for (; next < gnu->units.count; next++)
    vec_push(&gnu->turns, (struct turn){next, .position = POSITION_LAST});
  str_map_free(&searchable);
}

// The unit's first turn in the group from `index` on, or else the end of the group.
static uint32_t find_turn(const struct gnu_pass *gnu, const struct search_unit *unit,
                          uint32_t index) {
  size_t low = 0;
  for (size_t high = unit->turn_indices.count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (unit->turn_indices.items[middle] < index)
      low = middle + 1;
    else
      high = middle;
  }
  return low < unit->turn_indices.count
             ? (uint32_t)min_u64(unit->turn_indices.items[low], gnu->end_turn)
             : gnu->end_turn;
}

static void schedule(struct gnu_pass *gnu, struct search_unit *unit, bool may_go_back) {
  uint64_t round = gnu->now >> 32;
  uint32_t index = find_turn(gnu, unit, (uint32_t)gnu->now + 1);
  if (index == gnu->end_turn && may_go_back) {
    round++;
    index = find_turn(gnu, unit, gnu->first_turn);
  }
  unit->is_scheduled = index < gnu->end_turn;
  if (unit->is_scheduled)
    heap_push(&gnu->due_turns, round << 32 | index);
}

// Whether the search of its archive is under way, and is beyond it.
static bool is_passed(const struct gnu_pass *gnu, uint32_t file_id) {
  return file_id <= gnu->units.items[gnu->unit_indices[file_id]].last_id;
}

// Unless `may_go_back`, a file that has been passed waits for a turn that comes anyway.
static void add_candidate(struct gnu_pass *gnu, uint32_t file_id, bool may_go_back) {
  if (gnu->pass.is_linked.items[file_id])
    return;
  struct search_unit *unit = &gnu->units.items[gnu->unit_indices[file_id]];
  bool is_behind = is_passed(gnu, file_id);
  if (is_behind && !may_go_back) {
    vec_push(&gnu->deferred_ids, file_id);
    return;
  }
  if (!unit->is_scheduled)
    schedule(gnu, unit, may_go_back);
  if (!gnu->is_candidate[file_id])
    heap_push(&unit->candidates, (uint64_t)(unit->search_number + is_behind) << 32 | file_id);
  gnu->is_candidate[file_id] = true;
}

// A name that no file defines on demand may have been interned after the lists were made.
static void seek_open_names(struct gnu_pass *gnu) {
  vec_each (id, &gnu->pass.open) {
    uint8_t uses = gnu->pass.uses.items[*id];
    if (*id >= gnu->name_count || gnu->sought_uses[*id] == uses)
      continue;
    gnu->sought_uses[*id] = uses;
    bool lists_definers =
        pass_lacks_value(uses) && gnu->pass.interning->env->options->policy.makes_gnu_image;
    // GNU ld goes round again for a new name, but not for a common symbol that overrides a weak
    // one. Nor, within one search of an archive, does it look twice at a name that a library
    // defined the first time, though a hidden reference has since undone that.
    for (uint32_t next = gnu->first_definers[*id]; next; next = gnu->definers.items[next].next) {
      uint32_t file_id = gnu->definers.items[next].file_id;
      if (lists_definers)
        vec_push(&gnu->units.items[gnu->unit_indices[file_id]].common_definers, file_id);
      if ((uses & (USE_SHARED | USE_WEAK)) == USE_SHARED && is_passed(gnu, file_id))
        vec_push(&gnu->overlooked_ids, file_id);
      else
        add_candidate(gnu, file_id, !(uses & USE_WEAK));
    }
  }
  gnu->pass.open.count = 0;
}

static void note_opening(struct gnu_pass *gnu, uint32_t file_id, enum opening_purpose purpose) {
  uint32_t source_index = gnu->turns.items[(uint32_t)gnu->now].source_index;
  vec_push(&gnu->pass.interning->gnu_openings,
           (struct gnu_opening){file_at(gnu, file_id), source_index, purpose, file_id,
                                gnu->now >> 32 != 0});
}

// Only the first library that defines a name can give a common symbol of that name its value.
static void link_file(struct gnu_pass *gnu, uint32_t file_id) {
  const struct input_file *file = file_at(gnu, file_id);
  struct file_names own = gnu->pass.interning->files.items[file_id];
  uint32_t count = file->kind == FILE_SHARED ? file->symbol_count - file->first_global : 0;
  for (uint32_t i = 0; i < count; i++)
    if ((own.uses[i] & USE_SHARED) && !(gnu->pass.uses.items[own.ids[i]] & USE_SHARED))
      gnu->has_library_value[own.ids[i]] = shared_library_gives_value(file, file->first_global + i);
  note_opening(gnu, file_id, OPENED_TO_LINK);
  pass_link(&gnu->pass, file_id);
  seek_open_names(gnu);
}

static bool is_library_needed(const struct pass *pass, uint32_t file_id) {
  struct file_names own = pass->interning->files.items[file_id];
  for (uint32_t i = 0; i < own.count; i++) {
    uint8_t uses = own.uses[i] & USE_SHARED ? pass->uses.items[own.ids[i]] : 0;
    bool is_unmet = (uses & (USE_WANTS | USE_LIBRARY_WANTS)) &&
                    !(uses & (USE_DEFINES | USE_SHARED | USE_HIDES));
    if (is_unmet || pass_lacks_value(uses))
      return true;
  }
  return false;
}

static bool is_due(const struct gnu_pass *gnu, uint32_t file_id) {
  if (file_at(gnu, file_id)->kind == FILE_SHARED)
    return is_library_needed(&gnu->pass, file_id);
  return pass_is_wanted(&gnu->pass, file_id) ||
         (!gnu->is_past_the_end && pass_is_block_data(&gnu->pass, file_id, gnu->has_library_value));
}

static bool defines_a_common(const struct pass *pass, uint32_t member_id) {
  struct file_names own = pass->interning->files.items[member_id];
  for (uint32_t i = 0; pass->has_commons && i < own.count; i++)
    if ((own.uses[i] & USE_DEFINES) && pass_lacks_value(pass->uses.items[own.ids[i]]))
      return true;
  return false;
}

// Wherever an archive is named, GNU ld opens the members that might initialise a common symbol,
// even those that it has linked. That adds nothing to the link, but it shows in the image.
static void revisit_common_definers(struct gnu_pass *gnu, struct turn *turn) {
  struct search_unit *unit = &gnu->units.items[turn->unit_index];
  while (turn->seen_count < unit->common_definers.count) {
    uint32_t id = unit->common_definers.items[turn->seen_count++];
    if (!gnu->is_candidate[id])
      heap_push(&unit->candidates, (uint64_t)unit->search_number << 32 | id);
    gnu->is_candidate[id] = true;
  }
}

static void search(struct gnu_pass *gnu, struct search_unit *unit) {
  unit->is_scheduled = true;
  if (!is_on_demand(file_at(gnu, unit->first_id)) && !gnu->pass.is_linked.items[unit->first_id])
    link_file(gnu, unit->first_id);
  while (unit->candidates.count) {
    uint64_t entry = heap_pop(&unit->candidates);
    unit->search_number = (uint32_t)(entry >> 32);
    unit->last_id = (uint32_t)entry;
    gnu->is_candidate[unit->last_id] = false;
    if (!gnu->pass.is_linked.items[unit->last_id] && is_due(gnu, unit->last_id))
      link_file(gnu, unit->last_id);
    else if (!gnu->is_past_the_end && defines_a_common(&gnu->pass, unit->last_id))
      note_opening(gnu, unit->last_id, OPENED_FOR_COMMON);
  }
  unit->last_id = 0;
  unit->is_scheduled = false;
  vec_each (id, &gnu->deferred_ids)
    add_candidate(gnu, *id, false);
  vec_each (id, &gnu->overlooked_ids)
    add_candidate(gnu, *id, true);
  gnu->deferred_ids.count = gnu->overlooked_ids.count = 0;
}

static void act_on_requests(struct gnu_pass *gnu, uint32_t position) {
  for (; gnu->next_request < gnu->end_request && gnu->next_request->position <= position;
       gnu->next_request++) {
    pass_request(&gnu->pass, *gnu->next_request);
    seek_open_names(gnu);
  }
}

// Every turn comes once, and again only when its unit has new candidates.
static void search_group(struct gnu_pass *gnu, uint32_t first_turn, uint32_t end_turn) {
  gnu->first_turn = first_turn;
  gnu->end_turn = end_turn;
  gnu->due_turns.count = 0;
  for (uint32_t index = first_turn; index < end_turn; index++) {
    heap_push(&gnu->due_turns, index);
    gnu->units.items[gnu->turns.items[index].unit_index].is_scheduled = true;
  }
  while (gnu->due_turns.count) {
    gnu->now = heap_pop(&gnu->due_turns);
    struct turn *turn = &gnu->turns.items[(uint32_t)gnu->now];
    struct search_unit *unit = &gnu->units.items[turn->unit_index];
    if (turn->is_probed && gnu->now >> 32 == 0 && !gnu->is_past_the_end)
      note_opening(gnu, unit->first_id, OPENED_FOR_MACHINE);
    act_on_requests(gnu, turn->position);
    if (!gnu->is_past_the_end)
      revisit_common_definers(gnu, turn);
    search(gnu, unit);
  }
}

static void search_line(struct gnu_pass *gnu) {
  const struct turn *turns = gnu->turns.items;
  for (uint32_t i = 0; i < gnu->turns.count; i++)
    vec_push(&gnu->units.items[turns[i].unit_index].turn_indices, i);
  seek_open_names(gnu);
  for (uint32_t begin = 0, end = 1; begin < gnu->turns.count; begin = end++) {
    uint32_t group_number = turns[begin].group_number;
    while (group_number && end < gnu->turns.count && turns[end].group_number == group_number)
      end++;
    search_group(gnu, begin, end);
  }
}

// The libraries that were of no use come last, and extract nothing. libraries.c drops them.
static void end_line(struct gnu_pass *gnu, bool goes_back) {
  gnu->is_past_the_end = true;
  act_on_requests(gnu, POSITION_LAST);
  if (goes_back)
    search_group(gnu, 0, (uint32_t)gnu->turns.count);
  for (uint32_t id = 1; id < gnu->pass.interning->inputs.count; id++)
    if (!file_at(gnu, id)->is_lazy && !gnu->pass.is_linked.items[id])
      pass_link(&gnu->pass, id);
  gnu->pass.open.count = 0;
}

static struct gnu_pass begin_search(struct pass pass) {
  const struct interning *interning = pass.interning;
  struct arena *arena = interning->env->arena;
  struct gnu_pass gnu = {
      .pass = pass,
      .unit_indices = arena_array(arena, uint32_t, interning->inputs.count),
      .is_candidate = arena_array(arena, uint8_t, interning->inputs.count),
      .name_count = interning->names->count,
      .first_definers = arena_array(arena, uint32_t, interning->names->count),
      .sought_uses = arena_array(arena, uint8_t, interning->names->count),
      .has_library_value = arena_array(arena, uint8_t, interning->names->count),
  };
  pass_make_room(&gnu.pass);
  vec_push(&gnu.definers, (struct definer){0});
  return gnu;
}

static struct pass end_search(struct gnu_pass *gnu) {
  vec_each (unit, &gnu->units) {
    vec_free(&unit->turn_indices);
    vec_free(&unit->common_definers);
    vec_free(&unit->candidates);
  }
  vec_free(&gnu->due_turns);
  vec_free(&gnu->units);
  vec_free(&gnu->turns);
  vec_free(&gnu->definers);
  vec_free(&gnu->deferred_ids);
  vec_free(&gnu->overlooked_ids);
  return gnu->pass;
}

struct pass gnu_pass_run(struct interning *interning, const gathered_file_vec *gathered,
                         const name_request_vec *requests, bool goes_back) {
  struct gnu_pass gnu = begin_search((struct pass){.interning = interning});
  gnu.next_request = requests->items;
  gnu.end_request = requests->count ? requests->items + requests->count : requests->items;
  interning->gnu_openings.count = 0;
  make_units(&gnu);
  make_turns(&gnu, gathered);
  search_line(&gnu);
  end_line(&gnu, goes_back);
  return end_search(&gnu);
}

void gnu_pass_search_again(struct pass *pass, const gathered_file_vec *gathered,
                           uint32_t first_source) {
  struct gnu_pass gnu = begin_search(*pass);
  gnu.is_past_the_end = true;
  struct str_map archives = {0}; // By path: the index of its unit.
  for (uint32_t id = 1; id < pass->interning->inputs.count; id++) {
    const char *path = file_at(&gnu, id)->archive_path;
    if (!path || pass->is_linked.items[id])
      continue;
    gnu.unit_indices[id] = str_map_add(&archives, str_from(path), (uint32_t)gnu.units.count);
    if (gnu.unit_indices[id] == gnu.units.count)
      vec_push(&gnu.units, (struct search_unit){.first_id = id});
    add_definer(&gnu, id);
  }
  for (uint32_t source = first_source; source < gathered->count; source++) {
    const uint32_t *unit = str_map_find(&archives, str_from(gathered->items[source].file->path));
    if (unit)
      vec_push(&gnu.turns,
               (struct turn){*unit, .source_index = source,
                             .group_number = gathered->items[source].flags.group_number});
  }
  search_line(&gnu);
  str_map_free(&archives);
  *pass = end_search(&gnu);
}
