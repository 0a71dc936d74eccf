#include "relax/gnu_thunks.h"

#include <inttypes.h>

#include "model/gnu_table.h"
#include "options/options.h"
#include "relax/gnu_veneers.h"

// Islands move each other's addresses, and a script may make that go round in circles.
enum { ALIGNING_ROUND_LIMIT = 50 };

struct gnu_thunks {
  struct thunks *thunks;
  const struct gnu_thunk_abi *abi;
  struct gnu_history history;
  unsigned aligning_rounds;
  // By section id. They are made at the first far branch.
  const uint32_t *serials;
  uint32_t *host_ids;     // The section after which its group's island lies.
  uint32_t *island_sizes; // Without its header, and any padding around it.
  id_vec used_host_ids;
  struct str_map numbers; // By GNU ld's name for a thunk: its number.
  gnu_hash_vec hashes;    // By that number.
};

struct gnu_thunks *gnu_thunks_create(struct thunks *thunks, struct gnu_history history) {
  const struct env *env = thunks->env;
  const struct gnu_thunk_abi *abi = env->target->thunks ? env->target->thunks->gnu : NULL;
  if (!abi || !env->options->policy.makes_gnu_image || !gnu_veneers_are_known(thunks) ||
      (abi->features & ~thunks->tables->attributes.merged.features))
    return NULL;
  struct gnu_thunks *gnu = arena_new(env->arena, struct gnu_thunks);
  *gnu = (struct gnu_thunks){thunks, abi, .history = history};
  return gnu;
}

static uint64_t end_of(const struct islands *islands, uint32_t id) {
  return islands->placement->addrs[id] + islands->chunks->sizes[id];
}

// A group takes sections until the next would end too far from its start. The island follows them.
// Unless --stub-group-size is negative, it also serves the sections that end as near after it.
static void group_code(struct gnu_thunks *gnu, const id_vec *code_ids) {
  const struct islands *islands = &gnu->thunks->islands;
  const struct machine_options *options = &islands->env->options->machine;
  uint64_t limit = options->stub_group_size > 1 && gnu->abi->group_size ? options->stub_group_size
                                                                        : gnu->abi->group_size;
  const uint32_t *ids = code_ids->items;
  for (size_t begin = 0, end = 1; begin < code_ids->count; begin = end++) {
    while (end < code_ids->count &&
           end_of(islands, ids[end]) - islands->placement->addrs[ids[begin]] < limit)
      end++;
    uint32_t host_id = ids[end - 1];
    while (!options->stubs_only_follow && end < code_ids->count &&
           end_of(islands, ids[end]) - end_of(islands, host_id) < limit)
      end++;
    for (size_t i = begin; i < end; i++)
      gnu->host_ids[ids[i]] = host_id;
  }
}

static void make_groups(struct gnu_thunks *gnu) {
  const struct islands *islands = &gnu->thunks->islands;
  const struct env *env = islands->env;
  gnu->serials = gnu_serials_count(env, gnu->history, islands->sections, gnu->abi->first_serial);
  gnu->host_ids = arena_array(env->arena, uint32_t, islands->sections->count);
  gnu->island_sizes = arena_array(env->arena, uint32_t, islands->sections->count);
  id_vec code_ids = {0};
  vec_each (output_id, &islands->placement->file_order) {
    const struct output_section *output = &islands->placement->outputs[*output_id];
    code_ids.count = 0;
    for (uint32_t i = 0; i < output->member_count; i++)
      if (islands_is_plain_code(islands, output->members[i]))
        vec_push(&code_ids, output->members[i]);
    group_code(gnu, &code_ids);
  }
  vec_free(&code_ids);
}

// The name tells the group, the destination and the kind. A local symbol is told by numbers.
static struct str name_thunk(const struct gnu_thunks *gnu, const struct far_branch *branch) {
  const struct thunks *thunks = gnu->thunks;
  struct arena *arena = thunks->env->arena;
  struct destination to = branch->destination;
  const struct symbol_table *symbols = thunks->tables->image.symbols;
  uint32_t id = symbol_id_in_file(symbols, to.file_id, to.symbol_index);
  uint32_t host_serial = gnu->serials[gnu->host_ids[branch->site.section_id]];
  struct symbol home = symbol_of_file(symbols, to.file_id, to.symbol_index);
  if (gnu->abi->is_unnamed && home.kind == SYMBOL_IN_SECTION && !to.is_plt_entry)
    return str_from(text_format(arena, "%x %x+%" PRIx64 " %d", host_serial, home.section_id,
                                home.value + (uint64_t)to.addend, branch->kind));
  const char *symbol =
      id ? str_to_text(arena, symbol_name(symbols, id))
         : text_format(arena, "%x:%x", gnu->serials[home.section_id], to.symbol_index);
  const struct thunk_kind *kind = &thunks->env->target->thunks->kinds[branch->kind];
  const char *name = text_format(arena, "%08x_%s+%x", host_serial, symbol,
                                 (uint32_t)to.addend & ~kind->entry_offset);
  if (!gnu->abi->kind_numbers)
    return str_from(name);
  int number = gnu->abi->kind_numbers[branch->kind];
  return str_from(text_format(arena, "%s_%d", name, number ? number : -branch->kind));
}

static void make_room(struct gnu_thunks *gnu, uint32_t host_id, uint64_t size) {
  if (!gnu->island_sizes[host_id])
    vec_push(&gnu->used_host_ids, host_id);
  gnu->island_sizes[host_id] += align_up(size, gnu->abi->alignment);
}

static uint32_t island_size(const struct gnu_thunks *gnu, uint32_t host_id) {
  return gnu_veneers_round_island(gnu->thunks, gnu->abi->header_size + gnu->island_sizes[host_id]);
}

// GNU ld's name is the same for two files' local, absolute symbols with one index.
static struct str thunk_key(const struct thunks *thunks, struct str name, struct destination to) {
  struct symbol symbol = symbol_of_file(thunks->tables->image.symbols, to.file_id, to.symbol_index);
  return symbol.section_id
             ? name
             : str_from(text_format(thunks->env->arena, "%s %" PRIx64, name.data, symbol.value));
}

static uint32_t find_or_add(struct gnu_thunks *gnu, const struct far_branch *branch) {
  struct thunks *thunks = gnu->thunks;
  struct str name = name_thunk(gnu, branch);
  uint32_t number = str_map_add(&gnu->numbers, thunk_key(thunks, name, branch->destination),
                                (uint32_t)thunks->all.count);
  if (number < thunks->all.count)
    return number;
  uint32_t host_id = gnu->host_ids[branch->site.section_id];
  vec_push(&thunks->all,
           (struct thunk){
               branch->destination, {{host_id, false}, 0}, branch->kind, THUNK_NONE, branch->site});
  vec_push(&gnu->hashes, gnu_table_hash(name));
  make_room(gnu, host_id,
            max_u64(kind_of(thunks, vec_last(&thunks->all))->size, gnu->abi->thunk_room));
  return number;
}

// A thunk or a veneer.
struct occupant {
  struct island_spot *spot;
  uint32_t size;
};

typedef VEC(struct occupant) occupant_vec;

// Gives new hazards their islands, and lists all in the order in which they enter GNU ld's table.
static void list_veneers(struct gnu_thunks *gnu, occupant_vec *occupants, gnu_hash_vec *hashes) {
  struct thunks *thunks = gnu->thunks;
  for (size_t i = thunks->fixes.count; i-- > 0;) {
    struct veneers *veneers = &thunks->fixes.items[i];
    const struct erratum_abi *abi = veneers->abi;
    vec_each (hazard, &veneers->hazards) {
      uint32_t id = hazard->section_id, *host_id = &hazard->veneer.island.host_id;
      if (!*host_id) {
        *host_id = abi->gnu->keeps_page_offsets ? id : gnu->host_ids[id];
        make_room(gnu, *host_id, abi->veneer_size);
      }
      // GNU ld numbers its output and its own stubs' file first. It also counts the archives and
      // members that it only opens, which changes no more than the order within one island.
      uint32_t file_serial = thunks->islands.sections->items[id].file_id + 1;
      const char *name =
          abi->gnu->name(thunks->env->arena, (uint32_t)(hazard - veneers->hazards.items),
                         file_serial, gnu->serials[id], hazard->offset);
      vec_push(hashes, gnu_table_hash(str_from(name)));
      vec_push(occupants, (struct occupant){&hazard->veneer, abi->veneer_size});
    }
  }
}

// An island is sized as if each thunk were padded, but they are packed, and the padding comes last.
// A thunk of whole words may hold an address, so it is aligned even where GNU ld fails to.
static void pack_islands(struct gnu_thunks *gnu) {
  struct thunks *thunks = gnu->thunks;
  uint32_t *offsets = memory_alloc_zeroed(thunks->islands.sections->count, sizeof *offsets);
  occupant_vec occupants = {0};
  gnu_hash_vec hashes = {0};
  list_veneers(gnu, &occupants, &hashes);
  vec_append(&hashes, &gnu->hashes);
  vec_each (thunk, &thunks->all)
    vec_push(&occupants, (struct occupant){&thunk->spot, kind_of(thunks, thunk)->size});
  id_vec order = gnu_table_order(&hashes);
  for (size_t i = 0; i < order.count; i++) {
    struct occupant next = occupants.items[gnu->abi->is_unnamed ? i : order.items[i]];
    uint32_t *offset = &offsets[next.spot->island.host_id];
    if (next.size % THUNK_ALIGNMENT == 0)
      *offset =
          (uint32_t)align_up(*offset, gnu->abi->thunk_room ? gnu->abi->alignment : THUNK_ALIGNMENT);
    next.spot->offset = gnu->abi->header_size + *offset;
    *offset += next.size;
  }
  vec_each (veneers, &thunks->fixes) {
    veneers->blocks.count = 0;
    vec_each (hazard, &veneers->hazards)
      vec_push(&veneers->blocks,
               (struct veneer_block){hazard->veneer, veneers->abi->veneer_size, 0});
  }
  vec_free(&order);
  vec_free(&hashes);
  vec_free(&occupants);
  memory_free(offsets);
}

bool gnu_thunks_align(struct gnu_thunks *gnu) {
  struct islands *islands = &gnu->thunks->islands;
  bool has_changed = false;
  vec_each (id, &gnu->used_host_ids) {
    uint64_t end =
        placement_tail_addr(islands->placement, islands->chunks, *id) + island_size(gnu, *id);
    uint32_t size = (uint32_t)(end - end_of(islands, *id));
    uint32_t old_size = chunks_tail_size(islands->chunks, *id);
    if (size > old_size || (size < old_size && gnu->aligning_rounds < ALIGNING_ROUND_LIMIT)) {
      chunks_set_aligned_tail(islands->env, islands->chunks, *id, size, gnu->abi->alignment);
      has_changed = true;
    }
  }
  gnu->aligning_rounds += has_changed;
  return has_changed;
}

static void withdraw(struct gnu_thunks *gnu) {
  struct islands *islands = &gnu->thunks->islands;
  vec_each (id, &gnu->used_host_ids)
    chunks_set_aligned_tail(islands->env, islands->chunks, *id, 0, 0);
  gnu->thunks->all.count = 0;
  gnu_veneers_withdraw(gnu->thunks);
  islands->has_grown = true;
}

// Code runs on from one piece of .init into the next, and so into an island between them. One after
// the last piece does no harm.
static bool parts_a_function(const struct islands *islands, uint32_t host_id) {
  const struct output_section *output = placement_output(islands->placement, host_id);
  const char *name = islands->sections->items[host_id].name;
  for (uint32_t i = output->member_count;
       islands_falls_through(name) && output->members[--i] != host_id;)
    if (text_equal(islands->sections->items[output->members[i]].name, name))
      return true;
  return false;
}

static bool serves_all(const struct gnu_thunks *gnu) {
  const struct thunks *thunks = gnu->thunks;
  vec_each (id, &gnu->used_host_ids)
    if (!*id || parts_a_function(&thunks->islands, *id))
      return false;
  vec_each (thunk, &thunks->all)
    if (thunks_need_landing_pad(thunks, thunk->destination))
      return false;
  vec_each (branch, &thunks->branches)
    if (!branch->refusal && !branch_reaches(thunks->env->target, branch->reach,
                                            branch->addr - (uint64_t)branch->branch_addend,
                                            entry_addr(thunks, branch->thunk)))
      return false;
  return true;
}

bool gnu_thunks_redirect(struct gnu_thunks *gnu) {
  struct thunks *thunks = gnu->thunks;
  bool has_new_veneers = gnu_veneers_find(thunks);
  if ((has_new_veneers || thunks->branches.count) && !gnu->host_ids)
    make_groups(gnu);
  // Thunks enter GNU ld's table in the order of the inputs, and not of the layout.
  keyed_id_vec order = {0};
  vec_each (branch, &thunks->branches)
    if (!has_new_veneers)
      vec_push(&order, (struct keyed_id){branch->site.section_id,
                                         (uint32_t)(branch - thunks->branches.items)});
  sort_by_key(order.items, order.count);
  size_t old_count = thunks->all.count;
  vec_each (item, &order) {
    struct far_branch *branch = &thunks->branches.items[item->id];
    branch->thunk = branch->refusal ? THUNK_NONE : find_or_add(gnu, branch);
  }
  vec_free(&order);
  if (has_new_veneers || thunks->all.count > old_count) {
    pack_islands(gnu);
    gnu_thunks_align(gnu);
    thunks->islands.has_grown = true;
  } else if (!serves_all(gnu)) {
    withdraw(gnu);
    return false;
  }
  return true;
}

void gnu_thunks_write_headers(const struct gnu_thunks *gnu, const struct output_buffer *buffer) {
  vec_each (id, &gnu->used_host_ids) {
    uint8_t *out =
        island_bytes(&gnu->thunks->islands, (struct island_spot){{*id, false}, 0}, buffer);
    if (out && gnu->abi->write_header)
      gnu->abi->write_header(out, island_size(gnu, *id));
  }
}
