// Reviews the core's plan for a section, and makes the rewrites that remain.
#include "arch/ppc32/internal.h"
#include "arch/ppc32/vle.h"

// An ADDR16 whose range depends on its instruction.
enum { CHECKED_IMMEDIATE = ACTION_TARGET };

uint32_t ppc32_survey(const struct refine_job *job) {
  uint32_t findings = ppc32_survey_tls(job);
  for (const struct elf_reloc *reloc = job->relocs; reloc < job->relocs + job->reloc_count; reloc++)
    if ((reloc->type >= PPC32_REL16 && reloc->type <= PPC32_REL16_HA) ||
        reloc->type == PPC32_REL16DX_HA)
      findings |= HAS_REL16;
    else if (reloc->type == PPC32_PLTREL24 && reloc->symbol_index < job->symbol_count &&
             elf_symbol_binding(&job->symbols[reloc->symbol_index]) != STB_LOCAL)
      findings |= CALLS_THROUGH_PLT;
  return findings;
}

// bl _GLOBAL_OFFSET_TABLE_@local-4. Nothing else calls the word before a symbol.
static bool calls_into_got(const struct elf_reloc *reloc) {
  return reloc->type == PPC32_LOCAL24PC && reloc->addend == -INSTRUCTION_SIZE;
}

// lis r11,f@plt@ha, where position-independent code adds to r30.
static bool loads_absolute_slot(const struct refine_job *job, const struct elf_reloc *reloc) {
  return (reloc->type == PPC32_PLT16_HA || reloc->type == PPC32_PLT16_HI) &&
         ppc32_is_in_instruction(job, reloc) &&
         base_register(elf_read32(job->format, job->bytes + reloc->offset -
                                                   immediate_offset(job->format))) == R0;
}

// A branch without a symbol has a number for its destination, and PLTREL32 is data.
static bool keeps_its_field(const struct elf_reloc *reloc) {
  return !reloc->symbol_index || reloc->type == PPC32_PLTREL32;
}

// Some tools point SDA21 into the middle of its instruction, which the ABI does not allow. An
// assembler that uses a section's symbol adds an offset to the addend, which BIT_FLD cannot take.
static bool is_malformed(const struct refine_job *job, const struct elf_reloc *reloc) {
  return (reloc->type == PPC32_EMB_SDA21 && reloc->offset % INSTRUCTION_SIZE) ||
         (reloc->type == PPC32_EMB_BIT_FLD &&
          elf_symbol_type(&job->symbols[reloc->symbol_index]) == STT_SECTION);
}

static bool is_plain_immediate(const struct refine_job *job, const struct elf_reloc *reloc) {
  return reloc->type == PPC32_ADDR16 && job->is_code && ppc32_is_in_instruction(job, reloc) &&
         reloc->offset % INSTRUCTION_SIZE == immediate_offset(job->format);
}

void ppc32_refine(const struct refine_job *job) {
  bool has_tls = false;
  for (size_t i = 0; i < job->reloc_count; i++) {
    const struct elf_reloc *reloc = &job->relocs[i];
    enum reloc_action action = job->actions[i] & ACTION_MASK;
    if (action == ACTION_RELAX_GOT || (action == ACTION_CALL_NOTHING && keeps_its_field(reloc)))
      refine_unrelax(job, i);
    else if (action >= ACTION_RELAX_GD_TO_IE && action <= ACTION_RELAX_IE_TO_LE)
      has_tls = true;
    else if (calls_into_got(reloc) && !ppc32_wants_old_got(job->options))
      job->actions[i] = ACTION_ERROR_TARGET;
    else if (job->is_pic && loads_absolute_slot(job, reloc))
      job->actions[i] = ACTION_ERROR_NEEDS_PIC;
    else if (is_malformed(job, reloc))
      job->actions[i] = ACTION_ERROR_CODE_SEQUENCE;
    else if (action == ACTION_DIRECT && is_plain_immediate(job, reloc))
      job->actions[i] |= CHECKED_IMMEDIATE;
  }
  if (has_tls)
    ppc32_refine_tls(job);
}

// GNU ld aims a call to a missing weak function at address 0, and drops the bits that do not fit.
// Code makes such a call only after a test that fails.
static void branch_towards_zero(const struct apply_job *job, const struct elf_reloc *reloc) {
  uint64_t place = job->addr + reloc->offset, addend = (uint64_t)reloc->addend;
  uint64_t distance = (reloc->type == PPC32_PLTREL24 ? 0 : addend) - place;
  struct reloc_range range = ppc32_target.relocs.types[reloc->type].range;
  distance = ((distance - (uint64_t)range.minimum) & range.span) + (uint64_t)range.minimum;
  ppc32_store_as(job, reloc, reloc->type,
                 place + distance + (reloc->type == PPC32_PLTREL24 ? addend : 0));
}

static void call_nothing(const struct apply_job *job, const struct elf_reloc *reloc) {
  uint8_t *code = job->bytes + reloc->offset;
  if (job->bases.makes_gnu_image)
    branch_towards_zero(job, reloc);
  else if (reloc->type == PPC32_VLE_REL8)
    elf_write16(job->bases.format, code, VLE_SHORT_NOP);
  else if (reloc->type == PPC32_VLE_REL15 || reloc->type == PPC32_VLE_REL24)
    elf_write32(job->bases.format, code, VLE_NOP);
  else
    elf_write32(job->bases.format, code, NOP);
}

static void store_immediate(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  struct elf_format format = job->bases.format;
  uint64_t value = (uint64_t)sign_extend(apply_symbol_plus_addend(job, index), 32);
  if (immediate_fits(elf_read32(format, job->bytes + reloc->offset - immediate_offset(format)),
                     value))
    ppc32_store_as(job, reloc, reloc->type, value);
  else
    job->report(job, reloc, FAULT_NO_ROOM, value);
}

void ppc32_rewrite(const struct apply_job *job, size_t index) {
  if ((job->actions[index] & ACTION_MASK) == CHECKED_IMMEDIATE)
    store_immediate(job, index);
  else if (job->actions[index] == ACTION_CALL_NOTHING)
    call_nothing(job, &job->relocs[index]);
  else
    ppc32_rewrite_tls(job, index);
}
