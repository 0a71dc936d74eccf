// Cheaper ways to an address, which the ABI allows where two neighbouring instructions work on one
// register.
//
//   adrp x0, :got:s; ldr x0, [x0, :got_lo12:s]  ->  adrp x0, s; add x0, x0, :lo12:s
//   adrp x0, s; add x0, x0, :lo12:s             ->  nop; adr x0, s        (within 1 MiB)
//
// GNU ld does neither, so its image has neither.
#include "arch/aarch64/internal.h"
#include "options/options.h"

static bool works_on_one_register(const uint8_t *pair, uint32_t second_opcode) {
  uint32_t first = read_le32(pair), second = read_le32(pair + INSTRUCTION_SIZE);
  return code_is_adrp(first) && code_is(second, second_opcode) &&
         code_base(second) == code_result(first) && code_result(second) == code_result(first);
}

static bool starts_got_pair(const struct refine_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  return reloc->type == AARCH64_ADR_GOT_PAGE && !reloc->addend && index + 1 < job->reloc_count &&
         reloc_continues(reloc, reloc + 1, AARCH64_LD64_GOT_LO12_NC) &&
         job->actions[index + 1] == ACTION_RELAX_GOT &&
         works_on_one_register(job->bytes + reloc->offset, CODE_LDR);
}

// A GOT load outside an ADRP and LDR pair gives the symbol a slot, which the pairs then keep too.
static void refine_got(const struct refine_job *job) {
  for (size_t i = 0; i < job->reloc_count; i++) {
    if (job->actions[i] != ACTION_RELAX_GOT)
      continue;
    if (starts_got_pair(job, i) && !job->options->policy.makes_gnu_image)
      i++;
    else
      refine_unrelax(job, i);
  }
}

// R_AARCH64_PATCHINST replaces the instruction, and so cancels the earlier relocations there.
static void refine_patch(const struct refine_job *job, size_t index) {
  enum definition_kind kind = job->definition_of(job, &job->relocs[index]);
  job->actions[index] = kind == DEFINITION_NONE       ? ACTION_SKIP
                        : kind == DEFINITION_ABSOLUTE ? ACTION_DIRECT
                                                      : ACTION_ERROR_TARGET;
  for (size_t i = index; kind == DEFINITION_ABSOLUTE && i-- > 0 &&
                         job->relocs[i].offset == job->relocs[index].offset;)
    job->actions[i] = ACTION_SKIP;
}

void aarch64_refine(const struct refine_job *job) {
  bool relaxes_got = false, relaxes_tls = false;
  for (size_t i = 0; i < job->reloc_count; i++) {
    if (UNLIKELY(job->relocs[i].type == AARCH64_PATCHINST))
      refine_patch(job, i);
    uint8_t action = job->actions[i];
    relaxes_got |= action == ACTION_RELAX_GOT;
    relaxes_tls |= action >= ACTION_RELAX_GD_TO_IE && action <= ACTION_RELAX_DESC_TO_LE;
  }
  if (relaxes_got)
    refine_got(job);
  if (relaxes_tls)
    aarch64_refine_tls(job);
}

// Makes the ADRP of `page` and the ADD of the next relocation an ADR, if that reaches `addr`.
static void shorten_pair(const struct apply_job *job, const struct elf_reloc *page, uint64_t addr) {
  uint64_t offset = page->offset;
  uint8_t *pair = job->bytes + offset;
  uint64_t distance = addr - (job->addr + offset + INSTRUCTION_SIZE);
  if (!fits_signed(distance, 21) || !works_on_one_register(pair, CODE_ADD_IMMEDIATE))
    return;
  uint32_t adr = code_with_adr_offset(CODE_ADR | code_result(read_le32(pair)), distance);
  write_le32(pair, CODE_NOP);
  write_le32(pair + INSTRUCTION_SIZE, adr);
  restate_as_none(job, page);
  restate_as(job, page + 1, AARCH64_ADR_PREL_LO21, offset + INSTRUCTION_SIZE);
}

void aarch64_shorten_addresses(const struct apply_job *job) {
  for (size_t i = 0; i + 1 < job->reloc_count; i++) {
    const struct elf_reloc *reloc = &job->relocs[i];
    if (reloc->type == AARCH64_ADR_PREL_PG_HI21 &&
        (job->actions[i] & ACTION_MASK) == ACTION_DIRECT &&
        reloc_continues(reloc, reloc + 1, AARCH64_ADD_ABS_LO12_NC))
      shorten_pair(job, reloc, apply_symbol_plus_addend(job, i));
  }
}

bool aarch64_keep_slot(const struct apply_job *job, const struct elf_reloc *reloc,
                       enum reloc_action slot) {
  if (!job->has_slot(job, reloc, slot))
    return false;
  aarch64_store(job, reloc, reloc->type, reloc->offset, job->subject_value(job, reloc, slot));
  restate(job, reloc, *reloc);
  return true;
}

static void bypass_got(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  if (aarch64_keep_slot(job, reloc, ACTION_GOT))
    return;
  uint64_t addr = apply_symbol_plus_addend(job, index);
  if (reloc->type == AARCH64_ADR_GOT_PAGE) {
    aarch64_store(job, reloc, AARCH64_ADR_PREL_PG_HI21, reloc->offset, addr);
    restate_as(job, reloc, AARCH64_ADR_PREL_PG_HI21, reloc->offset);
    return;
  }
  uint8_t *place = job->bytes + reloc->offset;
  uint32_t result = code_result(read_le32(place));
  write_le32(place,
             code_with_page_offset(CODE_ADD_IMMEDIATE | code_registers(result, result), addr, 1));
  restate_as(job, reloc, AARCH64_ADD_ABS_LO12_NC, reloc->offset);
  shorten_pair(job, reloc - 1, addr);
}

// An undefined weak symbol is at the place itself, and a branch to it does nothing.
static void refer_to_nothing(const struct apply_job *job, const struct elf_reloc *reloc) {
  switch (reloc->type) {
  case AARCH64_CALL26:
  case AARCH64_JUMP26:
  case AARCH64_CONDBR19:
  case AARCH64_TSTBR14:
    write_le32(job->bytes + reloc->offset, CODE_NOP);
    break;
  default:
    aarch64_store(job, reloc, reloc->type, reloc->offset,
                  job->addr + reloc->offset + (uint64_t)reloc->addend);
  }
}

void aarch64_rewrite(const struct apply_job *job, size_t index) {
  switch (job->actions[index]) {
  case ACTION_RELAX_GOT:
    bypass_got(job, index);
    break;
  case ACTION_CALL_NOTHING:
    refer_to_nothing(job, &job->relocs[index]);
    break;
  default:
    aarch64_rewrite_tls(job, index);
  }
}
