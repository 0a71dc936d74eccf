// Which sites GNU ld 2.40 shortens in one sweep over a section: see target/sweep.h. It never takes
// a choice back, so it leaves margins for what may still move.
#include "arch/riscv/internal.h"
#include "target/sweep.h"

enum { PAGE_SIZE = 4096 };

struct choosing {
  const struct sweep_job *job;
  const struct part_links *links;
  // The bytes from an address to the end of its symbol, which must be near gp too. For a global
  // function, GNU ld keeps the number that it had for the relocation before.
  uint64_t rest_size;
};

// Gives a site its first form of that size, if it has one.
static void choose_size(const struct sweep_place *place, unsigned size) {
  for (uint8_t number = 0; place->site && number < place->site->form_count; number++) {
    if (place->site->forms[number].size == size) {
      *place->form = number;
      return;
    }
  }
}

static bool has_chosen(const struct sweep_place *place) {
  return place->site && *place->form < place->site->form_count;
}

// Alignment may yet push two addresses apart.
static uint64_t margin_between(const struct sweep_job *job, const struct sweep_subject *subject,
                               uint32_t output_id) {
  return output_id && output_id == subject->output_id ? subject->output_alignment
                                                      : job->greatest_alignment;
}

static uint64_t widen(uint64_t distance, uint64_t margin) {
  return (int64_t)distance < 0 ? distance - margin : distance + margin;
}

static bool form_holds(const struct shrink_form *form, uint64_t value) {
  return reloc_range_holds(form->range, value) && value % form->alignment == 0;
}

static void choose_for_call(const struct sweep_job *job, const struct sweep_place *place,
                            const struct sweep_subject *subject) {
  uint64_t distance = subject->addr - place->addr;
  if (distance % COMPRESSED_SIZE == 0)
    distance = widen(distance, margin_between(job, subject, job->output_id));
  uint8_t number = 0;
  for (; number < place->site->form_count; number++) {
    const struct shrink_form *form = &place->site->forms[number];
    if (form_holds(form, form->base == BASE_PC ? distance : subject->addr))
      break;
  }
  *place->form = number;
}

// Whether an address seems to need no upper part, with x0 or gp for a base.
static bool is_near_register(const struct choosing *choosing, const struct sweep_subject *subject) {
  const struct sweep_subject *gp = choosing->job->small_data;
  if (subject->is_missing || !upper_part(subject->addr))
    return true;
  if (!gp)
    return false;
  uint64_t margin = margin_between(choosing->job, subject, gp->output_id) + choosing->rest_size;
  return !upper_part(subject->addr - gp->addr + (subject->addr < gp->addr ? -margin : margin));
}

static bool fits_compressed_lui(uint64_t addr) {
  return upper_part(addr) && fits_signed(upper_part(addr), 18);
}

static void choose_for_lui(const struct choosing *choosing, const struct sweep_place *place,
                           const struct sweep_subject *subject) {
  // The start of a segment may move up by a page, and the end of RELRO by another.
  uint64_t drift = choosing->job->has_relro ? 2 * PAGE_SIZE : PAGE_SIZE;
  if (is_near_register(choosing, subject))
    choose_size(place, 0);
  if (!has_chosen(place) && fits_compressed_lui(subject->addr) &&
      fits_compressed_lui(subject->addr + drift))
    choose_size(place, COMPRESSED_SIZE);
}

static void choose_form(const struct choosing *choosing, size_t index,
                        const struct sweep_subject *subject) {
  const struct sweep_place *place = &choosing->job->places[index];
  switch (choosing->job->code.relocs[index].type) {
  case RISCV_CALL:
  case RISCV_CALL_PLT:
    choose_for_call(choosing->job, place, subject);
    break;
  case RISCV_HI20:
    choose_for_lui(choosing, place, subject);
    break;
  case RISCV_LO12_I:
  case RISCV_LO12_S:
    if (is_near_register(choosing, subject))
      choose_size(place, INSTRUCTION_SIZE);
    break;
  case RISCV_PCREL_HI20:
    if (!subject->is_in_code && !subject->is_merged && is_near_register(choosing, subject))
      choose_size(place, 0);
    break;
  default:
    if (!upper_part(subject->addr))
      choose_size(place, 0);
  }
}

static bool is_considered(uint32_t type) {
  return type == RISCV_CALL || type == RISCV_CALL_PLT ||
         (type >= RISCV_PCREL_HI20 && type <= RISCV_TPREL_ADD);
}

static void consider(struct choosing *choosing, size_t index) {
  const struct sweep_job *job = choosing->job;
  const struct elf_reloc *reloc = &job->code.relocs[index];
  struct sweep_subject subject = job->subject_of(job, index);
  // Where there is no symbol, GNU ld takes the addend for a distance from the place.
  if (!reloc->symbol_index)
    subject = (struct sweep_subject){.addr = job->places[index].addr + subject.addr,
                                     .output_id = job->output_id,
                                     .output_alignment = job->output_alignment,
                                     .is_local = true,
                                     .is_in_code = true};
  bool is_call = reloc->type == RISCV_CALL || reloc->type == RISCV_CALL_PLT;
  if (subject.type == STT_GNU_IFUNC || (subject.is_missing && is_call))
    return;
  if (subject.is_local || subject.type != STT_FUNC)
    choosing->rest_size =
        (uint64_t)reloc->addend > subject.size ? 0 : subject.size - (uint64_t)reloc->addend;
  if (job->places[index].site)
    choose_form(choosing, index, &subject);
}

static bool is_removed(const struct sweep_place *place) {
  return has_chosen(place) && !place->site->forms[*place->form].size;
}

// Whether an earlier sweep has turned a relocation into one that GNU ld passes over.
static bool is_done(const struct choosing *choosing, size_t index) {
  const struct sweep_job *job = choosing->job;
  uint32_t partner = choosing->links[index].partner;
  switch (job->code.relocs[index].type) {
  case RISCV_PCREL_LO12_I:
  case RISCV_PCREL_LO12_S:
    return partner != PARTNER_NONE && job->places[partner].had_form;
  case RISCV_TPREL_LO12_I:
  case RISCV_TPREL_LO12_S:
    return !job->is_first && !upper_part(job->subject_of(job, index).addr);
  default:
    return job->places[index].had_form;
  }
}

// GNU ld judges a low part apart from its LUI, and so may leave it with a register that nothing has
// set. Here it follows its LUI, and if that is unknown it does without it where it can.
static void follow_lui(const struct choosing *choosing, size_t index) {
  const struct sweep_place *places = choosing->job->places;
  uint32_t partner = choosing->links[index].partner;
  if (partner == PARTNER_NONE || is_removed(&places[partner]))
    choose_size(&places[index], INSTRUCTION_SIZE);
}

static bool has_padding(const struct sweep_job *job) {
  for (size_t i = 0; i < job->code.reloc_count; i++)
    if (job->code.relocs[i].type == RISCV_ALIGN)
      return true;
  return false;
}

void riscv_sweep(const struct sweep_job *job) {
  if (job->has_trimmed_padding && has_padding(job))
    return;
  const struct elf_reloc *relocs = job->code.relocs;
  struct part_links *links = riscv_link_parts(&job->code);
  struct choosing choosing = {job, links, 0};
  for (size_t i = 0; i < job->code.reloc_count; i++)
    if (is_considered(relocs[i].type) && reloc_may_relax(relocs, job->code.reloc_count, i) &&
        !is_done(&choosing, i))
      consider(&choosing, i);
  for (size_t i = 0; i < job->code.reloc_count; i++)
    if (relocs[i].type == RISCV_LO12_I || relocs[i].type == RISCV_LO12_S)
      follow_lui(&choosing, i);
  memory_free(links);
}
