// R_PPC64_ADDR16 allows a signed or an unsigned value, but most instructions extend their immediate
// one way. A value that fits only the other way would be loaded as another number.
#include "arch/ppc64/internal.h"

// mulli, subfic, cmpi, addic, addic., addi, and the loads and stores from lwz to stfdu.
static bool extends_sign(unsigned opcode) {
  return opcode == 7 || opcode == 8 || (opcode >= 11 && opcode <= OPCODE_ADDI) ||
         (opcode >= 32 && opcode <= 55);
}

// ori, xori and andi., and their shifted forms. Assemblers let addis and cmpli take either kind.
static bool extends_with_zeros(unsigned opcode) {
  return opcode >= 24 && opcode <= 29;
}

void ppc64_refine_immediate(const struct refine_job *job, size_t index) {
  uint64_t offset = job->relocs[index].offset;
  if (job->is_code && offset % INSTRUCTION_SIZE == 0 &&
      range_fits(offset, INSTRUCTION_SIZE, job->size))
    job->actions[index] |= CHECKED_IMMEDIATE;
}

void ppc64_store_immediate(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  unsigned opcode = opcode_of(read_le32(job->bytes + reloc->offset));
  uint64_t value = apply_symbol_plus_addend(job, index);
  if (extends_sign(opcode) ? !fits_signed(value, 16) : extends_with_zeros(opcode) && value >> 16)
    job->report(job, reloc, FAULT_NO_ROOM, value);
  else
    ppc64_store(job, reloc, reloc->type, reloc->offset, value);
}
