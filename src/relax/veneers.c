#include "relax/veneers.h"

// An island of whole pages leaves later code at its offsets within pages, and so makes no new
// hazards. Small programs would rather save the room, and take a few more rounds.
enum { SMALL_CODE_SIZE = 1 << 20, THRIFTY_ROUND_LIMIT = 4 };

enum { MOVED_SIZE = 4 }; // Of an instruction that a `cure` leaves in place.

struct search {
  const struct erratum_abi *abi;
  const struct islands *islands;
  hazard_vec *found; // By batch.
};

static void search_window(const struct search *search, size_t batch, uint32_t id,
                          uint64_t window_addr) {
  const struct erratum_abi *abi = search->abi;
  const struct section *section = &search->islands->sections->items[id];
  uint64_t addr = search->islands->placement->addrs[id];
  uint64_t first = window_addr < addr ? align_up(addr - window_addr, abi->window_step) : 0;
  for (uint64_t at = first; at < abi->window_size && window_addr + at - addr < section->size;
       at += abi->window_step) {
    uint64_t offset = window_addr + at - addr;
    uint32_t distance = abi->find(section->data + offset, section->size - offset);
    if (distance)
      vec_push(&search->found[batch],
               (struct hazard){.run = search->islands->batches.items[batch].run,
                               .section_id = id,
                               .offset = offset + distance});
  }
}

static void search_batch(void *context, size_t index, unsigned worker UNUSED) {
  const struct search *search = context;
  const struct islands *islands = search->islands;
  const struct member_batch *batch = &islands->batches.items[index];
  uint64_t page_size = search->abi->page_size, window_start = page_size - search->abi->window_size;
  for (const uint32_t *id = batch->begin; batch->run->is_code && id != batch->end; id++) {
    uint64_t addr = islands->placement->addrs[*id], page = align_down(addr, page_size);
    uint64_t end = addr - page + islands->chunks->sizes[*id];
    for (uint64_t at = window_start; at < end && islands_is_plain_code(islands, *id);
         at += page_size)
      search_window(search, index, *id, page + at);
  }
}

// The last mapping symbol (such as $x or $d) between a hazard and the hazard before it.
struct mark {
  uint64_t offset;
  bool is_present, is_other;
};

static size_t first_not_before(const struct hazard *hazards, size_t count, uint32_t section_id,
                               uint64_t offset) {
  size_t low = 0;
  for (size_t high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (hazards[middle].section_id < section_id ||
        (hazards[middle].section_id == section_id && hazards[middle].offset < offset))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// `hazards` are all of one file, in the order of their sections and offsets.
static void find_marks(const struct erratum_abi *abi, const struct section_table *sections,
                       const struct hazard *hazards, size_t count, struct mark *marks) {
  uint32_t file_id = sections->items[hazards->section_id].file_id;
  const struct input_file *file = sections->inputs.items[file_id];
  for (uint32_t index = 1; index < file->first_global; index++) {
    if (elf_symbol_type(&file->symbols[index]) != STT_NOTYPE)
      continue;
    const char *name = input_file_symbol_name(file, index);
    bool is_other = text_after(name, abi->other_marks[0]) ||
                    (abi->other_marks[1] && text_after(name, abi->other_marks[1]));
    if (!is_other && !text_after(name, abi->mapping_symbol))
      continue;
    struct symbol symbol = symbol_of_local(sections, file_id, index);
    size_t at = first_not_before(hazards, count, symbol.section_id, symbol.value);
    if (at < count && hazards[at].section_id == symbol.section_id &&
        symbol.value >= marks[at].offset)
      marks[at] = (struct mark){symbol.value, true, is_other};
  }
}

// Where instructions have several sizes, nothing tells where they start but a mapping symbol.
static bool is_code(const struct erratum_abi *abi, const struct section_table *sections,
                    const struct hazard *hazard, struct mark mark) {
  if (mark.is_other || !abi->confirm)
    return !mark.is_other;
  return mark.is_present && abi->confirm(sections->items[hazard->section_id].data + mark.offset,
                                         hazard->offset - mark.offset);
}

// Drops the hazards that, by the mapping symbols, are only data that looks like instructions.
static void keep_code(const struct erratum_abi *abi, const struct section_table *sections,
                      hazard_vec *hazards) {
  struct mark *marks = memory_alloc_zeroed(hazards->count, sizeof(struct mark));
  for (size_t begin = 0, end = 0; begin < hazards->count; begin = end) {
    uint32_t file_id = sections->items[hazards->items[begin].section_id].file_id;
    while (end < hazards->count &&
           sections->items[hazards->items[end].section_id].file_id == file_id)
      end++;
    find_marks(abi, sections, hazards->items + begin, end - begin, marks + begin);
  }
  size_t kept = 0;
  struct mark mark = {0};
  uint32_t section_id = SECTION_NONE;
  for (size_t i = 0; i < hazards->count; i++) {
    if (marks[i].is_present || hazards->items[i].section_id != section_id)
      mark = marks[i];
    section_id = hazards->items[i].section_id;
    if (is_code(abi, sections, &hazards->items[i], mark))
      hazards->items[kept++] = hazards->items[i];
  }
  hazards->count = kept;
  memory_free(marks);
}

void veneers_find_hazards(const struct erratum_abi *abi, const struct islands *islands,
                          hazard_vec *hazards) {
  size_t batch_count = islands->batches.count;
  struct search search = {abi, islands, memory_alloc_zeroed(batch_count, sizeof(hazard_vec))};
  pool_for(islands->env->pool, batch_count, search_batch, &search);
  hazard_vec all = {0};
  keyed_id_vec order = {0};
  for (size_t i = 0; i < batch_count; i++) {
    vec_each (hazard, &search.found[i])
      vec_push(&order, (struct keyed_id){hazard->section_id, (uint32_t)vec_push(&all, *hazard)});
    vec_free(&search.found[i]);
  }
  sort_by_key(order.items, order.count);
  hazards->count = 0;
  vec_each (item, &order)
    vec_push(hazards, all.items[item->id]);
  keep_code(search.abi, islands->sections, hazards);
  vec_free(&order);
  vec_free(&all);
  memory_free(search.found);
}

static struct island_spot take_veneer(const struct erratum_abi *abi, struct veneers *veneers,
                                      struct islands *islands, struct island island) {
  struct veneer_block *block = NULL;
  vec_each (other, &veneers->blocks)
    if (!block && other->spot.island.host_id == island.host_id &&
        other->spot.island.is_head == island.is_head && other->used_size < other->size)
      block = other;
  if (!block) {
    bool is_thrifty = islands->code_span < SMALL_CODE_SIZE && veneers->round < THRIFTY_ROUND_LIMIT;
    uint32_t size = is_thrifty ? abi->veneer_size : abi->page_size;
    struct island_spot spot = islands_reserve(islands, island, size);
    vec_push(&veneers->blocks, (struct veneer_block){spot, size, 0});
    block = vec_last(&veneers->blocks);
  }
  struct island_spot spot = block->spot;
  spot.offset += block->used_size;
  block->used_size += abi->veneer_size;
  return spot;
}

void veneers_refit(struct veneers *veneers, struct islands *islands) {
  const struct erratum_abi *abi = veneers->abi;
  struct reloc_range range = islands->env->target->relocs.types[abi->branch_type].range;
  veneers_find_hazards(abi, islands, &veneers->hazards);
  vec_each (block, &veneers->blocks)
    block->used_size = 0;
  vec_each (hazard, &veneers->hazards) {
    uint64_t addr = islands->placement->addrs[hazard->section_id] + hazard->offset;
    // The sequence ends in the next page, so every island after it is in another page.
    struct reloc_range ahead = {0, range.span / 2};
    struct island island = {0};
    if (abi->needs_other_page)
      island = islands_choose(islands, hazard->run, addr, ahead);
    if (!island.host_id)
      island = islands_choose(islands, hazard->run, addr, range);
    if (island.host_id)
      hazard->veneer = take_veneer(abi, veneers, islands, island);
  }
  veneers->round++;
}

void veneers_move(const struct veneers *veneers, const struct islands *islands, uint32_t section_id,
                  uint8_t *section_bytes, struct veneer_code code) {
  const struct env *env = islands->env;
  const struct erratum_abi *abi = veneers->abi;
  const hazard_vec *hazards = &veneers->hazards;
  struct reloc_range range = env->target->relocs.types[abi->branch_type].range;
  for (size_t i = first_not_before(hazards->items, hazards->count, section_id, 0);
       i < hazards->count && hazards->items[i].section_id == section_id; i++) {
    const struct hazard *hazard = &hazards->items[i];
    uint64_t addr = islands->placement->addrs[hazard->section_id] + hazard->offset;
    uint8_t *bytes = section_bytes + hazard->offset;
    if (abi->is_harmful && !abi->is_harmful(bytes, addr))
      continue;
    uint64_t veneer_addr =
        hazard->veneer.island.host_id ? island_addr(islands, hazard->veneer) : addr;
    bool is_elsewhere = abi->needs_other_page
                            ? veneer_addr / abi->page_size != addr / abi->page_size
                            : veneer_addr != addr;
    code.is_used[i] = is_elsewhere && reloc_range_holds(range, veneer_addr - addr) &&
                      reloc_range_holds(range, addr - veneer_addr);
    uint8_t copy[MOVED_SIZE];
    if (code.is_used[i] && veneers->is_for_gnu && abi->gnu->cure && abi->gnu->cure(bytes, addr))
      bytes = memcpy(copy, bytes, sizeof copy);
    if (code.is_used[i])
      abi->move(bytes, addr, code.bytes + i * abi->veneer_size, veneer_addr);
    else
      diag_error(env->diag,
                 "%s: %s finds no room for a veneer within reach; split the section, or pass %s",
                 section_describe_place(env, islands->sections, hazard->section_id, hazard->offset),
                 abi->option, abi->negation);
  }
}

void veneers_write(const struct veneers *veneers, const struct islands *islands,
                   struct veneer_code code, const struct output_buffer *buffer) {
  size_t size = veneers->abi->veneer_size;
  for (size_t i = 0; i < veneers->hazards.count; i++) {
    uint8_t *out =
        code.is_used[i] ? island_bytes(islands, veneers->hazards.items[i].veneer, buffer) : NULL;
    if (out)
      memcpy(out, code.bytes + i * size, size);
  }
}
