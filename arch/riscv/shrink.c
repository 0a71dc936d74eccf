// The sequences that have shorter forms, where R_RISCV_RELAX allows them.
#include "arch/riscv/fields.h"
#include "arch/riscv/internal.h"

// For an AUIPC and JALR pair. C.J keeps no return address, and C.JAL keeps it in ra.
static const struct shrink_form jumps[] = {
    {RANGE_SIGNED(12), BASE_PC, 2, COMPRESSED_SIZE, CODE_C_J, RISCV_RVC_JUMP},
    {RANGE_SIGNED(21), BASE_PC, 2, INSTRUCTION_SIZE, CODE_JAL, RISCV_JAL},
};

static const struct shrink_form calls[] = {
    {RANGE_SIGNED(12), BASE_PC, 2, COMPRESSED_SIZE, CODE_C_JAL, RISCV_RVC_JUMP},
    {RANGE_SIGNED(21), BASE_PC, 2, INSTRUCTION_SIZE, CODE_JAL, RISCV_JAL},
};

static const struct shrink_form jump_to_zero = {RANGE_ANY,        BASE_ZERO, 1,
                                                INSTRUCTION_SIZE, CODE_JALR, RISCV_NONE};

// For a LUI or the like. Where it is removed, pairs.c gives the low parts another base register.
enum { FROM_GP, FROM_ZERO, COMPRESSED_UPPER };
static const struct shrink_form upper_parts[] = {
    {RANGE_SIGNED(12), BASE_SMALL_DATA, 1, 0, 0, RISCV_NONE},
    {RANGE_SIGNED(12), BASE_ZERO, 1, 0, 0, RISCV_NONE},
    {RANGE_UPPER(18), BASE_ZERO, 1, COMPRESSED_SIZE, CODE_C_LUI, RISCV_RVC_LUI},
};

static const struct shrink_form removal = {RANGE_ANY, BASE_ZERO, 1, 0, 0, RISCV_NONE};

struct search {
  const struct shrink_job *job;
  struct high_parts parts;
  bool can_compress, can_compress_calls;
  enum { NOT_LOOKED, ALL_RELAX, SOME_ARE_FIXED } low_parts;
  keyed_id_vec low_parts_by_symbol; // Made when it is first needed.
};

static struct shrink_site site_with(uint32_t size, const struct shrink_form *forms, unsigned count,
                                    uint32_t result) {
  return (struct shrink_site){.size = count ? size : 0,
                              .forms = forms,
                              .form_count = (uint8_t)count,
                              .operands = code_registers(result, 0)};
}

// An upper part must stay if some instruction that may not be changed could be using it.
static bool can_drop_upper_parts(struct search *search) {
  const struct shrink_job *job = search->job;
  if (search->low_parts == NOT_LOOKED) {
    search->low_parts = ALL_RELAX;
    for (size_t i = 0; i < job->reloc_count; i++) {
      uint32_t type = job->relocs[i].type;
      bool is_low_part = type == RISCV_LO12_I || type == RISCV_LO12_S ||
                         type == RISCV_TPREL_LO12_I || type == RISCV_TPREL_LO12_S;
      if (is_low_part && !reloc_may_relax(job->relocs, job->reloc_count, i))
        search->low_parts = SOME_ARE_FIXED;
    }
  }
  return search->low_parts == ALL_RELAX;
}

// Orders by symbol and then by addend. Any addend beyond 32 bits overflows a LUI.
static uint64_t address_key(const struct elf_reloc *reloc) {
  return (uint64_t)reloc->symbol_index << 32 | (uint32_t)(reloc->addend - INT32_MIN);
}

static const keyed_id_vec *sort_low_parts(struct search *search) {
  keyed_id_vec *sorted = &search->low_parts_by_symbol;
  if (sorted->items)
    return sorted;
  vec_reserve(sorted, 1);
  for (uint32_t i = 0; i < search->job->reloc_count; i++) {
    const struct elf_reloc *reloc = &search->job->relocs[i];
    if (reloc->type == RISCV_LO12_I || reloc->type == RISCV_LO12_S)
      vec_push(sorted, (struct keyed_id){address_key(reloc), i});
  }
  sort_by_key(sorted->items, sorted->count);
  return sorted;
}

// One LUI may serve the low parts of any addresses in its 4 KiB. Counted from zero or from the
// thread pointer they are all in range or none is, but the reach of gp can end among them.
static void find_low_parts(struct search *search, const struct elf_reloc *lui,
                           struct shrink_site *site) {
  enum { SHARED_SPAN = 4095 };
  const keyed_id_vec *sorted = sort_low_parts(search);
  uint64_t key = address_key(lui);
  size_t first = sort_count_below(sorted, key - SHARED_SPAN);
  size_t end = sort_count_below(sorted, key + SHARED_SPAN + 1);
  if (first < end) {
    site->reach_below = (uint16_t)(key - min_u64(key, sorted->items[first].key));
    site->reach_above = (uint16_t)(max_u64(key, sorted->items[end - 1].key) - key);
  }
}

static struct shrink_site call_site(const struct search *search, size_t index) {
  const struct shrink_job *job = search->job;
  const struct elf_reloc *reloc = &job->relocs[index];
  uint32_t jump = read_le32(job->bytes + reloc->offset + INSTRUCTION_SIZE);
  uint32_t size = 2 * INSTRUCTION_SIZE, result = code_result(jump);
  if (code_opcode(jump) != CODE_JALR)
    return (struct shrink_site){0};
  if (job->actions[index] == ACTION_CALL_NOTHING)
    return site_with(size, &jump_to_zero, !reloc->addend, result);
  if (search->can_compress_calls && result == RA)
    return site_with(size, calls, 2, result);
  return search->can_compress && result == ZERO ? site_with(size, jumps, 2, result)
                                                : site_with(size, jumps + 1, 1, result);
}

static struct shrink_site lui_site(struct search *search, size_t index) {
  uint32_t code = read_le32(search->job->bytes + search->job->relocs[index].offset);
  if (code_opcode(code) != CODE_LUI)
    return (struct shrink_site){0};
  uint32_t result = code_result(code);
  unsigned first = !can_drop_upper_parts(search)     ? COMPRESSED_UPPER
                   : search->job->relaxes_small_data ? FROM_GP
                                                     : FROM_ZERO;
  bool can_compress = search->can_compress && result != ZERO && result != SP;
  struct shrink_site site = site_with(INSTRUCTION_SIZE, &upper_parts[first],
                                      COMPRESSED_UPPER + can_compress - first, result);
  if (first == FROM_GP)
    find_low_parts(search, &search->job->relocs[index], &site);
  return site;
}

// The load and the call of a rewritten descriptor are no-ops. Only its high part has a marker.
static bool is_idle_in_descriptor(struct search *search, size_t index) {
  const struct shrink_job *job = search->job;
  size_t high = riscv_find_high_part(&search->parts, index);
  return high != HIGH_PART_NONE && job->relocs[high].type == RISCV_TLSDESC_HI20 &&
         reloc_action_is_rewrite(job->actions[high]) &&
         reloc_may_relax(job->relocs, job->reloc_count, high);
}

// The assembler writes the most that the padding could need, which is less than the alignment.
static struct shrink_site padding_site(const struct elf_reloc *reloc) {
  uint32_t size = (uint32_t)reloc->addend;
  return (struct shrink_site){.size = size, .align_log2 = (uint8_t)log2_ceil(size + 1)};
}

// Its size is zero if there is none.
static struct shrink_site site_at(struct search *search, size_t index) {
  const struct shrink_job *job = search->job;
  uint32_t type = job->relocs[index].type;
  if (type == RISCV_ALIGN)
    return padding_site(&job->relocs[index]);
  if (!job->relaxes || job->actions[index] == ACTION_SKIP)
    return (struct shrink_site){0};
  if (type == RISCV_TLSDESC_LOAD_LO12 || type == RISCV_TLSDESC_CALL)
    return site_with(INSTRUCTION_SIZE, &removal, is_idle_in_descriptor(search, index), 0);
  if (!reloc_may_relax(job->relocs, job->reloc_count, index))
    return (struct shrink_site){0};
  switch (type) {
  case RISCV_CALL:
  case RISCV_CALL_PLT:
    return call_site(search, index);
  case RISCV_HI20:
    return lui_site(search, index);
  case RISCV_TPREL_HI20:
  case RISCV_TPREL_ADD:
    return site_with(INSTRUCTION_SIZE, &upper_parts[FROM_ZERO], can_drop_upper_parts(search), 0);
  case RISCV_TLSDESC_HI20:
    return site_with(INSTRUCTION_SIZE, &upper_parts[FROM_ZERO],
                     job->actions[index] == ACTION_RELAX_DESC_TO_LE, 0);
  default:
    return (struct shrink_site){0};
  }
}

void riscv_find_sites(const struct shrink_job *job, unsigned word_size, shrink_site_vec *sites) {
  struct search search = {
      .job = job,
      .parts = {job->relocs, job->reloc_count, .symbols = job->symbols},
      .can_compress = job->object_flags & EF_RISCV_RVC,
      .can_compress_calls = (job->object_flags & EF_RISCV_RVC) && word_size == 4,
  };
  for (uint32_t i = 0; i < job->reloc_count; i++) {
    struct shrink_site site = site_at(&search, i);
    site.reloc_number = i;
    if (site.size)
      vec_push(sites, site);
  }
  vec_free(&search.parts.by_offset);
  vec_free(&search.low_parts_by_symbol);
}
