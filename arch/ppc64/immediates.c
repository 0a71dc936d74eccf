// R_PPC64_ADDR16 in code must fit as its instruction reads it: see immediate_fits().
#include "arch/ppc64/internal.h"

void ppc64_refine_immediate(const struct refine_job *job, size_t index) {
  uint64_t offset = job->relocs[index].offset;
  if (job->is_code && offset % INSTRUCTION_SIZE == 0 &&
      range_fits(offset, INSTRUCTION_SIZE, job->size))
    job->actions[index] |= CHECKED_IMMEDIATE;
}

void ppc64_store_immediate(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint64_t value = apply_symbol_plus_addend(job, index);
  if (!immediate_fits(read_le32(job->bytes + reloc->offset), value))
    job->report(job, reloc, FAULT_NO_ROOM, value);
  else
    ppc64_store(job, reloc, reloc->type, reloc->offset, value);
}
