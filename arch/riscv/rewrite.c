// Reviews the core's plan, and makes the rewrites that keep the code's size.
#include "arch/riscv/internal.h"
#include "options/options.h"

static uint8_t review(const struct refine_job *job, const struct elf_reloc *reloc, uint8_t action) {
  switch (reloc->type) {
  case RISCV_RELAX:
    return ACTION_DIRECT; // It stores nothing either way, and this is the loops' quick path.
  case RISCV_ALIGN:
    return job->is_code && job->size < SHRINK_SIZE_LIMIT &&
                   range_fits(reloc->offset, (uint64_t)reloc->addend, job->size)
               ? ACTION_SKIP
               : ACTION_ERROR_TARGET;
  case RISCV_GOT_HI20:
  case RISCV_TLS_GOT_HI20:
  case RISCV_TLS_GD_HI20:
    // The psABI gives their other instructions no relocations by which to rewrite them.
    return reloc->addend && action < ACTION_COPY ? ACTION_ERROR_SLOT_ADDEND
                                                 : reloc_action_unrelaxed(action);
  case RISCV_TLSDESC_HI20:
    return reloc->addend && action < ACTION_COPY && action != ACTION_RELAX_DESC_TO_LE
               ? ACTION_ERROR_SLOT_ADDEND
               : action;
  case RISCV_PCREL_HI20:
    // GNU ld counts back to a missing symbol's zero, as to any other address.
    return job->options->policy.makes_gnu_image ? reloc_action_unrelaxed(action) : action;
  case RISCV_32_PCREL:
  case RISCV_PLT32:
  case RISCV_GOT32_PCREL:
    return reloc_action_unrelaxed(action);
  default:
    return action;
  }
}

void riscv_refine(const struct refine_job *job) {
  for (size_t i = 0; i < job->reloc_count; i++)
    if (job->actions[i] != ACTION_DIRECT)
      job->actions[i] = review(job, &job->relocs[i], job->actions[i]);
}

// Makes an AUIPC count from zero instead of from itself.
static void store_absolute(const struct apply_job *job, const struct elf_reloc *reloc,
                           uint64_t value, reloc_store *store) {
  uint8_t *place = job->bytes + reloc->offset;
  write_le32(place, code_as_lui(read_le32(place)));
  store(job, reloc, RISCV_HI20, reloc->offset, value);
}

static bool branch_reaches(const struct apply_job *job, const struct elf_reloc *reloc,
                           uint64_t addr) {
  unsigned bits = reloc->type == RISCV_JAL        ? 21
                  : reloc->type == RISCV_BRANCH   ? 13
                  : reloc->type == RISCV_RVC_JUMP ? 12
                                                  : 9;
  return !job->bases.is_pic && fits_signed(addr - job->addr - reloc->offset, bits);
}

// An undefined weak symbol is zero, however far that is from the code.
static void refer_to_nothing(const struct apply_job *job, const struct elf_reloc *reloc,
                             reloc_store *store) {
  uint64_t addend = (uint64_t)reloc->addend;
  switch (reloc->type) {
  case RISCV_CALL:
  case RISCV_CALL_PLT:
    store(job, reloc, RISCV_LO12_I, reloc->offset + INSTRUCTION_SIZE, addend);
    if (!upper_part(addend)) {
      uint8_t *jump = job->bytes + reloc->offset + INSTRUCTION_SIZE;
      write_le32(jump, code_with_base(read_le32(jump), ZERO));
      store(job, reloc, RISCV_HI20, reloc->offset, 0);
      break;
    }
    // fall through
  case RISCV_PCREL_HI20:
    store_absolute(job, reloc, addend, store);
    break;
  default:
    // A short branch that cannot get there goes to itself.
    store(job, reloc, reloc->type, reloc->offset,
          branch_reaches(job, reloc, addend) ? addend : job->addr + reloc->offset);
  }
}

void riscv_rewrite(const struct apply_job *job, size_t index, reloc_store *store) {
  const struct elf_reloc *reloc = &job->relocs[index];
  if (reloc->type == RISCV_NONE)
    return;
  // pairs.c rewrites the rest of a descriptor's sequence.
  if (job->actions[index] == ACTION_RELAX_DESC_TO_LE) {
    store_absolute(job, reloc, job->subject_value(job, reloc, ACTION_TP_OFFSET) + reloc->addend,
                   store);
    restate_as(job, reloc, RISCV_TPREL_HI20, reloc->offset);
  } else if (job->actions[index] == ACTION_RELAX_DESC_TO_IE) {
    store(job, reloc, RISCV_TLS_GOT_HI20, reloc->offset,
          job->subject_value(job, reloc, ACTION_GOT_TP_OFFSET));
    restate_as(job, reloc, RISCV_TLS_GOT_HI20, reloc->offset);
  } else {
    refer_to_nothing(job, reloc, store);
  }
}
