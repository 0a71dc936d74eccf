// The sequences that have shorter forms, where R_LARCH_RELAX allows them.
#include "arch/loongarch64/internal.h"
#include "base/sort.h"

enum { PAIR_SIZE = 2 * INSTRUCTION_SIZE };

static const struct shrink_form jump = {RANGE_SIGNED(28), BASE_PC, 4, 4, CODE_B, LARCH_B26};
static const struct shrink_form call = {RANGE_SIGNED(28), BASE_PC, 4, 4, CODE_BL, LARCH_B26};
static const struct shrink_form removal = {RANGE_ANY, BASE_ZERO, 1, 0, 0, LARCH_NONE};
// For the high part of an offset from the thread pointer, whose low part has a sign or has none.
static const struct shrink_form if_signed_low = {RANGE_SIGNED(12), BASE_ZERO, 1, 0, 0, LARCH_NONE};
static const struct shrink_form if_plain_low = {RANGE_UNSIGNED(12), BASE_ZERO, 1, 0, 0, LARCH_NONE};

// Two instructions in a row that build a value in one register, and the one that can replace them.
struct pair {
  uint32_t high_type, high_opcode, low_type, low_opcode;
  uint8_t action;
  struct shrink_form form;
};

#define PCADDI(type)                                                                               \
  { RANGE_SIGNED(22), BASE_PC, 4, 4, CODE_PCADDI, LARCH_##type }
#define ORI                                                                                        \
  { RANGE_UNSIGNED(12), BASE_ZERO, 1, 4, CODE_ORI, LARCH_TLS_LE_LO12 }

static const struct pair pairs[] = {
    {LARCH_PCALA_HI20, CODE_PCALAU12I, LARCH_PCALA_LO12, CODE_ADDI_D, ACTION_DIRECT,
     PCADDI(PCREL20_S2)},
    {LARCH_GOT_PC_HI20, CODE_PCALAU12I, LARCH_GOT_PC_LO12, CODE_LD_D, ACTION_RELAX_GOT,
     PCADDI(PCREL20_S2)},
    {LARCH_TLS_GD_PC_HI20, CODE_PCALAU12I, LARCH_GOT_PC_LO12, CODE_ADDI_D, ACTION_GOT_TLS_INDEX,
     PCADDI(TLS_GD_PCREL20_S2)},
    {LARCH_TLS_LD_PC_HI20, CODE_PCALAU12I, LARCH_GOT_PC_LO12, CODE_ADDI_D, ACTION_GOT_TLS_INDEX,
     PCADDI(TLS_LD_PCREL20_S2)},
    {LARCH_TLS_DESC_PC_HI20, CODE_PCALAU12I, LARCH_TLS_DESC_PC_LO12, CODE_ADDI_D,
     ACTION_GOT_TLS_DESC, PCADDI(TLS_DESC_PCREL20_S2)},
    {LARCH_TLS_IE_PC_HI20, CODE_PCALAU12I, LARCH_TLS_IE_PC_LO12, CODE_LD_D, ACTION_RELAX_IE_TO_LE,
     ORI},
    {LARCH_TLS_LE_HI20, CODE_LU12I_W, LARCH_TLS_LE_LO12, CODE_ORI, ACTION_TP_OFFSET, ORI},
};

struct search {
  const struct shrink_job *job;
  // The symbols of high parts that are in no pair. The compiler may have merged the tails of two
  // paths, so that such a part jumps to the second instruction of another's pair.
  keyed_id_vec strays;
  bool has_fixed_low_part; // Of an offset from the thread pointer, whose high parts must then stay.
};

static bool is_marked(const struct shrink_job *job, size_t index) {
  return reloc_is_marked(job->relocs, job->reloc_count, index, LARCH_RELAX);
}

// The pair that a relocation would start, or NULL.
static const struct pair *pair_of(const struct shrink_job *job, size_t index) {
  for (const struct pair *pair = pairs; pair < pairs + COUNT_OF(pairs); pair++)
    if (pair->high_type == job->relocs[index].type)
      return pair;
  return NULL;
}

// Zero if the two instructions are not those of `pair`.
static unsigned low_part_distance(const struct shrink_job *job, size_t index,
                                  const struct pair *pair) {
  const struct elf_reloc *high = &job->relocs[index];
  if (code_opcode20(read_le32(job->bytes + high->offset)) != pair->high_opcode)
    return 0;
  return pair_distance(job->bytes, high, job->relocs + job->reloc_count, pair->low_type,
                       pair->low_opcode);
}

static void survey(struct search *search) {
  const struct shrink_job *job = search->job;
  for (uint32_t i = 0; i < job->reloc_count; i++) {
    if (!is_marked(job, i)) {
      search->has_fixed_low_part |= job->relocs[i].type == LARCH_TLS_LE_LO12_R;
      continue;
    }
    const struct pair *pair = pair_of(job, i);
    if (pair && !low_part_distance(job, i, pair))
      vec_push(&search->strays, (struct keyed_id){job->relocs[i].symbol_index, i});
  }
  sort_by_key(search->strays.items, search->strays.count);
}

static struct shrink_site site_with(uint32_t size, const struct shrink_form *form) {
  return (struct shrink_site){.size = form ? size : 0, .forms = form, .form_count = 1};
}

static struct shrink_site pair_site(const struct search *search, size_t index) {
  const struct shrink_job *job = search->job;
  const struct elf_reloc *high = &job->relocs[index];
  const struct pair *pair = pair_of(job, index);
  if (!pair || (job->actions[index] & ACTION_MASK) != pair->action)
    return (struct shrink_site){0};
  unsigned distance = low_part_distance(job, index, pair);
  if (!distance || !is_marked(job, index + distance) ||
      sort_find(&search->strays, high->symbol_index))
    return (struct shrink_site){0};
  struct shrink_site site = site_with(PAIR_SIZE, &pair->form);
  site.operands = code_result(read_le32(job->bytes + high->offset));
  site.partner_distance = (uint8_t)distance;
  return site;
}

static const struct shrink_form *call_form(const struct shrink_job *job, size_t index) {
  const uint8_t *place = job->bytes + job->relocs[index].offset;
  uint32_t first = read_le32(place), second = read_le32(place + INSTRUCTION_SIZE);
  if (job->actions[index] == ACTION_CALL_NOTHING || code_opcode20(first) != CODE_PCADDU18I ||
      code_opcode16(second) != CODE_JIRL || code_base(second) != code_result(first))
    return NULL;
  return code_result(second) == RA ? &call : code_result(second) == ZERO ? &jump : NULL;
}

// tls.c leaves only the last two instructions of a descriptor's sequence anything to do.
static const struct shrink_form *descriptor_form(uint32_t type, uint8_t action) {
  if (type == LARCH_TLS_DESC_LD)
    return action == ACTION_RELAX_DESC_TO_LE ? &if_plain_low : NULL;
  return type == LARCH_TLS_DESC_CALL ? NULL : &removal;
}

// Without a symbol, the addend is the size. With one, its low byte is the power of two to align to,
// and the rest is the most bytes that may be spent on that, or zero.
uint64_t loongarch_padding_size(const struct elf_reloc *reloc) {
  if (!reloc->symbol_index)
    return (uint64_t)reloc->addend;
  uint64_t alignment = UINT64_C(1) << min_u64((uint8_t)reloc->addend, 63);
  return alignment - min_u64(alignment, INSTRUCTION_SIZE);
}

static struct shrink_site padding_site(const struct elf_reloc *reloc) {
  uint32_t size = (uint32_t)loongarch_padding_size(reloc);
  uint64_t limit = reloc->symbol_index ? (uint64_t)reloc->addend >> 8 : 0;
  return (struct shrink_site){.size = size,
                              .align_log2 = (uint8_t)log2_ceil(size + 1),
                              .padding_limit = (uint32_t)min_u64(limit, UINT32_MAX)};
}

// Its size is zero if there is none.
static struct shrink_site site_at(const struct search *search, size_t index) {
  const struct shrink_job *job = search->job;
  uint32_t type = job->relocs[index].type;
  uint8_t action = job->actions[index];
  if (type == LARCH_ALIGN)
    return padding_site(&job->relocs[index]);
  if (!job->relaxes || action == ACTION_SKIP || !is_marked(job, index))
    return (struct shrink_site){0};
  if (type == LARCH_CALL36)
    return site_with(PAIR_SIZE, call_form(job, index));
  if (type == LARCH_TLS_LE_HI20_R || type == LARCH_TLS_LE_ADD_R)
    return site_with(INSTRUCTION_SIZE, search->has_fixed_low_part ? NULL : &if_signed_low);
  if (action == ACTION_RELAX_DESC_TO_IE || action == ACTION_RELAX_DESC_TO_LE)
    return site_with(INSTRUCTION_SIZE, descriptor_form(type, action));
  return pair_site(search, index);
}

void loongarch_find_sites(const struct shrink_job *job, shrink_site_vec *sites) {
  struct search search = {.job = job};
  if (job->relaxes)
    survey(&search);
  for (uint32_t i = 0; i < job->reloc_count; i++) {
    struct shrink_site site = site_at(&search, i);
    site.reloc_number = i;
    if (site.size)
      vec_push(sites, site);
  }
  vec_free(&search.strays);
}
