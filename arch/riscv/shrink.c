// The sequences that have shorter forms, where R_RISCV_RELAX allows them.
#include "arch/riscv/fields.h"
#include "arch/riscv/internal.h"

// For an AUIPC and JALR pair. C.J keeps no return address, and C.JAL keeps it in ra. The last form
// is only for GNU ld's image.
static const struct shrink_form jumps[] = {
    {RANGE_SIGNED(12), BASE_PC, 2, COMPRESSED_SIZE, CODE_C_J, RISCV_RVC_JUMP},
    {RANGE_SIGNED(21), BASE_PC, 2, INSTRUCTION_SIZE, CODE_JAL, RISCV_JAL},
    {RANGE_SIGNED(12), BASE_ZERO, 1, INSTRUCTION_SIZE, CODE_JALR, RISCV_LO12_I},
};

static const struct shrink_form calls[] = {
    {RANGE_SIGNED(12), BASE_PC, 2, COMPRESSED_SIZE, CODE_C_JAL, RISCV_RVC_JUMP},
    {RANGE_SIGNED(21), BASE_PC, 2, INSTRUCTION_SIZE, CODE_JAL, RISCV_JAL},
    {RANGE_SIGNED(12), BASE_ZERO, 1, INSTRUCTION_SIZE, CODE_JALR, RISCV_LO12_I},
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

// In GNU ld's image, the base register of a LUI's low part depends on the course of the relaxation,
// and not only on where it ends. So there, each is a site that keeps its size.
static const struct shrink_form low_parts_i[] = {
    {RANGE_SIGNED(12), BASE_ZERO, 1, INSTRUCTION_SIZE, ZERO << 15, RISCV_LO12_I},
    {RANGE_SIGNED(12), BASE_SMALL_DATA, 1, INSTRUCTION_SIZE, GP << 15, RISCV_GPREL_I},
};

static const struct shrink_form low_parts_s[] = {
    {RANGE_SIGNED(12), BASE_ZERO, 1, INSTRUCTION_SIZE, ZERO << 15, RISCV_LO12_S},
    {RANGE_SIGNED(12), BASE_SMALL_DATA, 1, INSTRUCTION_SIZE, GP << 15, RISCV_GPREL_S},
};

static const struct shrink_form removal = {RANGE_ANY, BASE_ZERO, 1, 0, 0, RISCV_NONE};

struct search {
  const struct shrink_job *job;
  struct high_parts parts;
  bool can_compress, can_compress_calls;
  struct part_links *links; // Made when it is first needed.
};

static struct shrink_site site_with(uint32_t size, const struct shrink_form *forms, unsigned count,
                                    uint32_t result) {
  return (struct shrink_site){.size = count ? size : 0,
                              .forms = forms,
                              .form_count = (uint8_t)count,
                              .operands = code_registers(result, 0)};
}

static const struct part_links *links_of(struct search *search, size_t index) {
  if (!search->links)
    search->links = riscv_link_parts(search->job);
  return &search->links[index];
}

static struct shrink_site call_site(const struct search *search, size_t index) {
  const struct shrink_job *job = search->job;
  const struct elf_reloc *reloc = &job->relocs[index];
  uint32_t jump = read_le32(job->bytes + reloc->offset + INSTRUCTION_SIZE);
  uint32_t size = 2 * INSTRUCTION_SIZE, result = code_result(jump);
  if (code_opcode(jump) != CODE_JALR)
    return (struct shrink_site){0};
  if (job->actions[index] == ACTION_CALL_NOTHING)
    return site_with(size, &jump_to_zero, !reloc->addend && !job->makes_gnu_image, result);
  unsigned count = COUNT_OF(jumps) - !job->makes_gnu_image;
  if (search->can_compress_calls && result == RA)
    return site_with(size, calls, count, result);
  return search->can_compress && result == ZERO ? site_with(size, jumps, count, result)
                                                : site_with(size, jumps + 1, count - 1, result);
}

// For a LUI or an AUIPC.
static struct shrink_site upper_site(struct search *search, size_t index, uint32_t opcode) {
  const struct shrink_job *job = search->job;
  uint32_t code = read_le32(job->bytes + job->relocs[index].offset), result = code_result(code);
  if (code_opcode(code) != opcode)
    return (struct shrink_site){0};
  const struct part_links *links = links_of(search, index);
  bool is_lui = opcode == CODE_LUI;
  unsigned first = links->must_stay || !(is_lui || links->is_used) ? COMPRESSED_UPPER
                   : job->relaxes_small_data && !links->sets_gp    ? FROM_GP
                                                                   : FROM_ZERO;
  bool can_compress = is_lui && search->can_compress && result != ZERO && result != SP;
  struct shrink_site site = site_with(INSTRUCTION_SIZE, &upper_parts[first],
                                      COMPRESSED_UPPER + can_compress - first, result);
  site.reach_below = links->reach_below;
  site.reach_above = links->reach_above;
  site.may_serve_other_sections = is_lui && !job->makes_gnu_image;
  return site;
}

static struct shrink_site low_site(const struct shrink_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint32_t code = read_le32(job->bytes + reloc->offset);
  return (struct shrink_site){.size = INSTRUCTION_SIZE,
                              .forms = reloc->type == RISCV_LO12_I ? low_parts_i : low_parts_s,
                              .form_count =
                                  1 + (job->relaxes_small_data && !code_sets_gp(reloc->type, code)),
                              .operands = code_with_base(code, ZERO)};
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
    return upper_site(search, index, CODE_LUI);
  case RISCV_PCREL_HI20:
    return may_remove_auipc(job) ? upper_site(search, index, CODE_AUIPC) : (struct shrink_site){0};
  case RISCV_LO12_I:
  case RISCV_LO12_S:
    return job->makes_gnu_image ? low_site(job, index) : (struct shrink_site){0};
  case RISCV_TPREL_HI20:
  case RISCV_TPREL_ADD:
    return site_with(INSTRUCTION_SIZE, &upper_parts[FROM_ZERO], !links_of(search, index)->must_stay,
                     0);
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
  memory_free(search.links);
}
