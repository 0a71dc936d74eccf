// Reviews the core's plan, and makes the rewrites that keep the code's size.
#include "arch/loongarch64/internal.h"

// pcalau12i and jirl are a call, which may go through the PLT, though their types are an address's.
static void refine_paged_call(const struct refine_job *job, size_t index) {
  const struct elf_reloc *jump = &job->relocs[index];
  uint32_t code = read_le32(job->bytes + jump->offset);
  if (LIKELY(code_opcode16(code) != CODE_JIRL))
    return;
  for (size_t i = index; i-- > 0 && index - i <= NEARBY_COUNT;) {
    const struct elf_reloc *high = &job->relocs[i];
    if (high->type == LARCH_PCALA_HI20 && reloc_has_same_subject(high, jump) &&
        code_result(read_le32(job->bytes + high->offset)) == code_base(code)) {
      job->actions[i] = job->actions[index] = job->plan_as(job, jump, LARCH_B26);
      return;
    }
  }
}

// The distance to the load that completes a pcalau12i, if the two can take the address instead.
static unsigned got_pair_distance(const struct refine_job *job, const struct elf_reloc *high) {
  if (high->type != LARCH_GOT_PC_HI20 || high->addend ||
      code_opcode20(read_le32(job->bytes + high->offset)) != CODE_PCALAU12I)
    return 0;
  return pair_distance(job->bytes, high, job->relocs + job->reloc_count, LARCH_GOT_PC_LO12,
                       CODE_LD_D);
}

static uint8_t review(const struct refine_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint8_t action = job->actions[index];
  switch (reloc->type) {
  case LARCH_RELAX:
    return ACTION_DIRECT; // It stores nothing either way, and this is the loops' quick path.
  case LARCH_ALIGN:
    return job->is_code && job->size < SHRINK_SIZE_LIMIT &&
                   range_fits(reloc->offset, loongarch_padding_size(reloc), job->size)
               ? ACTION_SKIP
               : ACTION_ERROR_TARGET;
  case LARCH_32_PCREL:
  case LARCH_64_PCREL:
    return reloc_action_unrelaxed(action);
  default:
    return action == ACTION_RELAX_GOT ? ACTION_GOT : loongarch_refine_tls(job, index);
  }
}

// A load from the GOT outside a pair gives the symbol a slot, which the pairs then keep too: the
// stray half may share the other with one of them.
void loongarch_refine(const struct refine_job *job) {
  size_t paired_load = SIZE_MAX;
  for (size_t i = 0; i < job->reloc_count; i++) {
    const struct elf_reloc *reloc = &job->relocs[i];
    unsigned distance = job->actions[i] == ACTION_RELAX_GOT ? got_pair_distance(job, reloc) : 0;
    if (distance)
      paired_load = i + distance;
    else if (reloc->type == LARCH_PCALA_LO12)
      refine_paged_call(job, i);
    else if (job->actions[i] != ACTION_DIRECT && i != paired_load)
      job->actions[i] = review(job, i);
  }
}

static void bypass_got(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint32_t type = reloc->type;
  uint64_t subject = apply_symbol_plus_addend(job, index);
  uint8_t *place = job->bytes + reloc->offset;
  // Shrinking may have made the pair a pcaddi already.
  if (type != LARCH_PCREL20_S2 && job->has_slot(job, reloc, ACTION_GOT)) {
    subject = job->subject_value(job, reloc, ACTION_GOT);
  } else if (type == LARCH_GOT_PC_HI20) {
    type = LARCH_PCALA_HI20;
  } else if (type == LARCH_GOT_PC_LO12) {
    type = LARCH_PCALA_LO12;
    write_le32(place, read_le32(place) ^ CODE_LD_D ^ CODE_ADDI_D);
  }
  restate_as(job, reloc, type, reloc->offset);
  loongarch_store(job, reloc, type, reloc->offset, subject);
}

static bool branch_reaches(const struct apply_job *job, const struct elf_reloc *reloc,
                           uint64_t addr) {
  unsigned bits = reloc->type == LARCH_B26 ? 28 : reloc->type == LARCH_B21 ? 23 : 18;
  return !job->bases.is_pic && fits_signed(addr - job->addr - reloc->offset, bits);
}

// An undefined weak symbol is zero, however far that is from the code and wherever that is loaded.
static void refer_to_nothing(const struct apply_job *job, const struct elf_reloc *reloc) {
  uint64_t offset = reloc->offset, addr = job->addr + offset, addend = (uint64_t)reloc->addend;
  uint8_t *place = job->bytes + offset;
  switch (reloc->type) {
  case LARCH_CALL36:
    make_absolute(place);
    loongarch_store(job, reloc, LARCH_ABS_HI20, offset, nearest_page(addend));
    loongarch_store(job, reloc, LARCH_PCALA_LO12, offset + INSTRUCTION_SIZE, addend);
    break;
  case LARCH_PCREL20_S2:
    write_le32(place, code_with_12(CODE_ADDI_D | code_result(read_le32(place)), addend));
    if (!fits_signed(addend, 12))
      job->report(job, reloc, FAULT_NO_ROOM, addend);
    break;
  case LARCH_PCALA_HI20:
    make_absolute(place);
    // fall through
  case LARCH_PCALA_LO12:
  case LARCH_PCALA64_LO20:
  case LARCH_PCALA64_HI12:
    // The formula subtracts the page again.
    loongarch_store(job, reloc, reloc->type, offset,
                    addend + align_down(addr - distance_from_page_base(reloc->type), PAGE_BYTES));
    break;
  default:
    // A short branch that cannot get there goes to itself.
    loongarch_store(job, reloc, reloc->type, offset,
                    branch_reaches(job, reloc, addend) ? addend : addr);
  }
}

void loongarch_rewrite(const struct apply_job *job, size_t index) {
  if (job->relocs[index].type == LARCH_NONE) // Shrinking has removed the instruction.
    return;
  if (job->actions[index] == ACTION_RELAX_GOT)
    bypass_got(job, index);
  else if (job->actions[index] == ACTION_CALL_NOTHING)
    refer_to_nothing(job, &job->relocs[index]);
  else
    loongarch_rewrite_tls(job, index);
}
