// An upper part, a LUI or an AUIPC, may go only if each instruction that uses its result can take
// another base register. This finds those low parts.
#include "arch/riscv/internal.h"

// One LUI may serve the low parts of any addresses in its 4 KiB.
enum { SHARED_SPAN = 4095, REGISTER_COUNT = 32 };

static bool is_absolute_low_part(uint32_t type) {
  return type == RISCV_LO12_I || type == RISCV_LO12_S;
}

static bool is_thread_low_part(uint32_t type) {
  return type == RISCV_TPREL_LO12_I || type == RISCV_TPREL_LO12_S;
}

static uint32_t code_at(const struct shrink_job *job, size_t index) {
  return read_le32(job->bytes + job->relocs[index].offset);
}

// `distance` is from the upper part's address to the low part's.
static void add_use(const struct shrink_job *job, struct part_links *upper, size_t low,
                    int64_t distance) {
  upper->is_used = true;
  upper->must_stay |= !reloc_may_relax(job->relocs, job->reloc_count, low) ||
                      distance > SHARED_SPAN || distance < -SHARED_SPAN;
  upper->sets_gp |= code_sets_gp(job->relocs[low].type, code_at(job, low));
  if (distance < 0)
    upper->reach_below = (uint16_t)max_u64(upper->reach_below, -(uint64_t)distance);
  else
    upper->reach_above = (uint16_t)max_u64(upper->reach_above, (uint64_t)distance);
}

// The label of such a low part says which AUIPC it uses.
static void link_to_auipc(const struct shrink_job *job, struct high_parts *parts,
                          struct part_links *links, size_t low) {
  size_t high = riscv_find_high_part(parts, low);
  if (high == HIGH_PART_NONE)
    return;
  const struct elf_reloc *reloc = &job->relocs[low];
  bool finds_label = elf_symbol_type(&job->symbols[reloc->symbol_index]) == STT_SECTION;
  add_use(job, &links[high], low, finds_label ? 0 : reloc->addend);
  links[high].must_stay |= job->makes_gnu_image && low < high;
  links[low].partner = (uint32_t)high;
}

// Orders by symbol and then by addend. Any addend beyond 32 bits overflows a LUI.
static uint64_t address_key(const struct elf_reloc *reloc) {
  return (uint64_t)reloc->symbol_index << 32 | (uint32_t)(reloc->addend - INT32_MIN);
}

static bool may_share(uint64_t key, uint64_t other) {
  return key - other + SHARED_SPAN <= 2 * (uint64_t)SHARED_SPAN;
}

// Nothing says which LUI a low part uses. It is likely the last that wrote its base register, if
// that has its symbol and no greater an addend: compilers share a LUI with the later bytes of a
// variable. Otherwise it is one with the nearest addend, and with none it is in another section.
static uint32_t guess_lui(const struct shrink_job *job, const keyed_id_vec *luis, uint32_t writer,
                          size_t low) {
  uint64_t key = address_key(&job->relocs[low]);
  bool may_be_writer = writer != PARTNER_NONE && may_share(key, address_key(&job->relocs[writer]));
  if (may_be_writer && address_key(&job->relocs[writer]) <= key)
    return writer;
  size_t at = sort_count_below(luis, key);
  if (at < luis->count && luis->items[at].key == key)
    return luis->items[at].id;
  if (may_be_writer)
    return writer;
  if (at && may_share(key, luis->items[at - 1].key))
    return luis->items[at - 1].id;
  return at < luis->count && may_share(key, luis->items[at].key) ? luis->items[at].id
                                                                 : PARTNER_NONE;
}

static keyed_id_vec sort_by_address(const struct shrink_job *job,
                                    bool (*is_wanted)(uint32_t type)) {
  keyed_id_vec sorted = {0};
  for (uint32_t i = 0; i < job->reloc_count; i++)
    if (is_wanted(job->relocs[i].type))
      vec_push(&sorted, (struct keyed_id){address_key(&job->relocs[i]), i});
  sort_by_key(sorted.items, sorted.count);
  return sorted;
}

static bool is_lui(uint32_t type) {
  return type == RISCV_HI20;
}

static void link_to_likely_luis(const struct shrink_job *job, struct part_links *links) {
  keyed_id_vec luis = sort_by_address(job, is_lui);
  uint32_t writers[REGISTER_COUNT];
  memset(writers, 0xff, sizeof writers);
  for (uint32_t i = 0; i < job->reloc_count; i++) {
    if (is_lui(job->relocs[i].type))
      writers[code_result(code_at(job, i))] = i;
    if (!is_absolute_low_part(job->relocs[i].type))
      continue;
    uint32_t lui = links[i].partner = guess_lui(job, &luis, writers[code_base(code_at(job, i))], i);
    if (lui != PARTNER_NONE)
      add_use(job, &links[lui], i, job->relocs[i].addend - job->relocs[lui].addend);
  }
  vec_free(&luis);
}

// Counted from zero, the low parts that a LUI could serve are all in range or none is. But the
// reach of gp can end among them.
static void link_to_possible_luis(const struct shrink_job *job, struct part_links *links) {
  keyed_id_vec lows = sort_by_address(job, is_absolute_low_part);
  for (uint32_t i = 0; i < job->reloc_count; i++) {
    if (!is_lui(job->relocs[i].type))
      continue;
    uint64_t key = address_key(&job->relocs[i]);
    size_t first = sort_count_below(&lows, key - SHARED_SPAN);
    size_t end = sort_count_below(&lows, key + SHARED_SPAN + 1);
    if (first < end) {
      links[i].reach_below = (uint16_t)(key - min_u64(key, lows.items[first].key));
      links[i].reach_above = (uint16_t)(max_u64(key, lows.items[end - 1].key) - key);
    }
  }
  vec_free(&lows);
}

// Without GNU ld's image to match, one low part that cannot change keeps all of the section's LUIs.
static void heed_fixed_low_parts(const struct shrink_job *job, struct part_links *links) {
  bool has_fixed = false, sets_gp = false, is_in_fixed_sequence = false;
  for (size_t i = 0; i < job->reloc_count; i++) {
    uint32_t type = job->relocs[i].type;
    bool is_fixed = !reloc_may_relax(job->relocs, job->reloc_count, i);
    if (type == RISCV_TPREL_HI20)
      is_in_fixed_sequence = is_fixed && job->makes_gnu_image;
    if (is_thread_low_part(type))
      has_fixed |= is_fixed && !is_in_fixed_sequence;
    if (is_absolute_low_part(type) && !job->makes_gnu_image) {
      has_fixed |= is_fixed;
      sets_gp |= code_sets_gp(type, code_at(job, i));
    }
  }
  for (size_t i = 0; (has_fixed || sets_gp) && i < job->reloc_count; i++) {
    links[i].must_stay |= has_fixed && job->relocs[i].type != RISCV_PCREL_HI20;
    links[i].sets_gp |= sets_gp;
  }
}

struct part_links *riscv_link_parts(const struct shrink_job *job) {
  struct part_links *links = memory_alloc(job->reloc_count, sizeof *links);
  for (size_t i = 0; i < job->reloc_count; i++)
    links[i] = (struct part_links){.partner = PARTNER_NONE};
  if (job->makes_gnu_image)
    link_to_likely_luis(job, links);
  else if (job->relaxes_small_data)
    link_to_possible_luis(job, links);
  heed_fixed_low_parts(job, links);
  struct high_parts parts = {job->relocs, job->reloc_count, .symbols = job->symbols};
  for (size_t i = 0; may_remove_auipc(job) && i < job->reloc_count; i++)
    if (job->relocs[i].type == RISCV_PCREL_LO12_I || job->relocs[i].type == RISCV_PCREL_LO12_S)
      link_to_auipc(job, &parts, links, i);
  vec_free(&parts.by_offset);
  return links;
}
