// In an executable, a variable's offset from the thread pointer is a constant or is in a slot. Each
// sequence that can be relaxed has two instructions that are replaced by those which fetch it:
//
//                    high part                   low part
//   local exec       movz x0, #:tprel_g1:v       movk x0, #:tprel_g0_nc:v
//   initial exec     adrp x0, :gottprel:v        ldr  x0, [x0, :gottprel_lo12:v]
#include "arch/aarch64/internal.h"
#include "options/options.h"

#define CODE_READ_THREAD_POINTER 0xd53bd040U // mrs x0, tpidr_el0

// adrp x0, :tlsgd:v; add x0, x0, :tlsgd_lo12:v; bl __tls_get_addr; nop
static bool starts_general_dynamic(const struct refine_job *job, size_t index) {
  enum { CALL_AT = 8, NOP_AT = 12 };
  const struct elf_reloc *reloc = &job->relocs[index];
  return reloc->type == AARCH64_TLSGD_ADR_PAGE21 && index + 2 < job->reloc_count &&
         reloc_continues(reloc, reloc + 1, AARCH64_TLSGD_ADD_LO12_NC) &&
         reloc[2].type == AARCH64_CALL26 && reloc[2].offset == reloc->offset + CALL_AT &&
         range_fits(reloc->offset, NOP_AT + INSTRUCTION_SIZE, job->size) &&
         read_le32(job->bytes + reloc->offset + NOP_AT) == CODE_NOP;
}

// MOVK can stand for the load only if that overwrites its own base.
static bool can_relax_initial_exec(const struct refine_job *job, const struct elf_reloc *reloc) {
  uint32_t code = read_le32(job->bytes + reloc->offset);
  if (reloc->addend)
    return false;
  return reloc->type == AARCH64_TLSIE_ADR_GOTTPREL_PAGE21 ||
         (reloc->type == AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC && code_is(code, CODE_LDR) &&
          code_result(code) == code_base(code));
}

// In GNU ld's image, a missing weak variable has a slot.
static void give_slot_if_missing(const struct refine_job *job, size_t index) {
  uint8_t *action = &job->actions[index];
  if (job->definition_of(job, &job->relocs[index]) != DEFINITION_NONE)
    return;
  *action = *action == ACTION_RELAX_GD_TO_LE     ? ACTION_RELAX_GD_TO_IE
            : *action == ACTION_RELAX_DESC_TO_LE ? ACTION_RELAX_DESC_TO_IE
            : *action == ACTION_RELAX_IE_TO_LE   ? ACTION_GOT_TP_OFFSET
                                                 : *action;
}

void aarch64_refine_tls(const struct refine_job *job) {
  for (size_t i = 0; i < job->reloc_count; i++) {
    if (job->options->policy.makes_gnu_image)
      give_slot_if_missing(job, i);
    switch (job->actions[i]) {
    case ACTION_RELAX_GD_TO_IE:
    case ACTION_RELAX_GD_TO_LE:
      if (starts_general_dynamic(job, i))
        job->actions[i += 2] = ACTION_SKIP;
      else
        refine_unrelax(job, i);
      break;
    case ACTION_RELAX_IE_TO_LE:
      if (!can_relax_initial_exec(job, &job->relocs[i]))
        refine_unrelax(job, i);
      break;
    case ACTION_RELAX_LD_TO_LE: // No compiler emits it by default.
      refine_unrelax(job, i);
      break;
    default:
      break;
    }
  }
}

struct replacement {
  uint32_t code;
  enum aarch64_reloc type;
};

static void fetch_part(const struct apply_job *job, size_t index, bool is_low, uint32_t result) {
  const struct replacement constant[] = {
      {code_move_wide(CODE_MOVZ | result, 1, 0), AARCH64_TLSLE_MOVW_TPREL_G1},
      {CODE_MOVK | result, AARCH64_TLSLE_MOVW_TPREL_G0_NC},
  };
  const struct replacement from_slot[] = {
      {CODE_ADRP | result, AARCH64_TLSIE_ADR_GOTTPREL_PAGE21},
      {CODE_LDR | code_registers(result, result), AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC},
  };
  const struct elf_reloc *reloc = &job->relocs[index];
  bool has_slot = job->actions[index] == ACTION_RELAX_GD_TO_IE ||
                  job->actions[index] == ACTION_RELAX_DESC_TO_IE;
  struct replacement replacement = (has_slot ? from_slot : constant)[is_low];
  uint64_t subject =
      job->subject_value(job, reloc, has_slot ? ACTION_GOT_TP_OFFSET : ACTION_TP_OFFSET);
  write_le32(job->bytes + reloc->offset, replacement.code);
  aarch64_store(job, reloc, replacement.type, reloc->offset, subject + (uint64_t)reloc->addend);
  restate_as(job, reloc, replacement.type, reloc->offset);
}

// GNU ld replaces the first two instructions of a descriptor's sequence, and not the last two.
static void rewrite_descriptor_as_gnu_ld(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  switch (reloc->type) {
  case AARCH64_TLSDESC_ADR_PAGE21:
  case AARCH64_TLSDESC_LD_PREL19:
  case AARCH64_TLSDESC_OFF_G1:
    fetch_part(job, index, false, 0);
    break;
  case AARCH64_TLSDESC_LD64_LO12:
  case AARCH64_TLSDESC_ADR_PREL21:
  case AARCH64_TLSDESC_OFF_G0_NC:
    fetch_part(job, index, true, 0);
    break;
  default:
    write_le32(job->bytes + reloc->offset, CODE_NOP);
  }
}

void aarch64_rewrite_tls(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint8_t *place = job->bytes + reloc->offset;
  if (job->bases.makes_gnu_image && reloc->type >= AARCH64_TLSDESC_LD_PREL19 &&
      reloc->type <= AARCH64_TLSDESC_CALL) {
    rewrite_descriptor_as_gnu_ld(job, index);
    return;
  }
  switch (reloc->type) {
  case AARCH64_TLSIE_ADR_GOTTPREL_PAGE21:
  case AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC:
    if (!aarch64_keep_slot(job, reloc, ACTION_GOT_TP_OFFSET))
      fetch_part(job, index, reloc->type == AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC,
                 code_result(read_le32(place)));
    break;
  case AARCH64_TLSGD_ADD_LO12_NC:
    fetch_part(job, index, true, 0);
    write_le32(place + 4, CODE_READ_THREAD_POINTER | 1);             // mrs x1, tpidr_el0
    write_le32(place + 8, CODE_ADD_REGISTER | code_registers(0, 1)); // add x0, x1, x0
    break;
  // In every code model a descriptor's sequence ends by putting its address in x0 and calling it.
  case AARCH64_TLSDESC_ADR_PREL21:
  case AARCH64_TLSDESC_ADD_LO12:
  case AARCH64_TLSDESC_ADD:
  case AARCH64_TLSGD_ADR_PAGE21:
    fetch_part(job, index, false, 0);
    break;
  case AARCH64_TLSDESC_CALL:
    fetch_part(job, index, true, 0);
    break;
  default:
    write_le32(place, CODE_NOP);
  }
}
