// Relaxes thread-local accesses: see target/tls_abi.h. Each instruction is rewritten by itself, so
// the compiler may have put others among them.
//
//   initial exec                                            local exec
//   pcalau12i x, hi(slot)                                   lu12i.w x, hi(offset)
//   ld.d      y, x, lo(slot)                                ori     y, x, lo(offset)
//
//   descriptor                  initial exec                local exec
//   (its address into a0)       nop ...                     nop ...
//   ld.d      ra, a0, 0         pcalau12i a0, hi(slot)      lu12i.w a0, hi(offset)
//   jirl      ra, ra, 0         ld.d      a0, a0, lo(slot)  ori     a0, a0, lo(offset)
//
// Nothing marks the call of general-dynamic code, so that stays as it is.
#include "arch/loongarch64/internal.h"

// The parts of a sequence may lie in different sections, so a whole object keeps its model.
enum { KEEPS_INITIAL_EXEC = 1, HAS_FAR_DESCRIPTORS = 2 };

static uint32_t survey_reloc(const struct refine_job *job, const struct elf_reloc *reloc) {
  if (reloc->type == LARCH_TLS_DESC64_PC_LO20 || reloc->type == LARCH_TLS_DESC64_LO20)
    return HAS_FAR_DESCRIPTORS;
  if (LIKELY(reloc->type < LARCH_TLS_IE_PC_HI20 || reloc->type > LARCH_TLS_IE_PC_LO12) ||
      !range_fits(reloc->offset, INSTRUCTION_SIZE, job->size))
    return 0;
  uint32_t code = read_le32(job->bytes + reloc->offset);
  bool is_usual = reloc->type == LARCH_TLS_IE_PC_HI20 ? code_opcode20(code) == CODE_PCALAU12I
                                                      : code_opcode12(code) == CODE_LD_D;
  return is_usual ? 0 : KEEPS_INITIAL_EXEC;
}

uint32_t loongarch_survey_tls(const struct refine_job *job) {
  uint32_t findings = 0;
  for (size_t i = 0; i < job->reloc_count; i++)
    findings |= survey_reloc(job, &job->relocs[i]);
  return findings;
}

// General-dynamic code has a type of its own only for its high part, and borrows the GOT's others.
static uint8_t plan_got_part(const struct refine_job *job, size_t index, uint32_t high_type) {
  const struct elf_reloc *reloc = &job->relocs[index];
  bool is_tls = job->actions[index] == ACTION_ERROR_TLS_MISMATCH ||
                elf_symbol_type(&job->symbols[reloc->symbol_index]) == STT_TLS;
  return is_tls ? reloc_action_unrelaxed(job->plan_as(job, reloc, high_type)) : job->actions[index];
}

uint8_t loongarch_refine_tls(const struct refine_job *job, size_t index) {
  uint32_t type = job->relocs[index].type;
  uint8_t action = job->actions[index];
  if (type >= LARCH_GOT_PC_LO12 && type <= LARCH_GOT64_PC_HI12)
    return plan_got_part(job, index, LARCH_TLS_GD_PC_HI20);
  if (type >= LARCH_GOT_LO12 && type <= LARCH_GOT64_HI12)
    return plan_got_part(job, index, LARCH_TLS_GD_HI20);
  switch (action) {
  case ACTION_RELAX_GD_TO_IE:
  case ACTION_RELAX_GD_TO_LE:
    return ACTION_GOT_TLS_INDEX;
  case ACTION_RELAX_IE_TO_LE:
    if (type >= LARCH_TLS_IE_HI20 && job->is_pic) // The slot's absolute address would move.
      return ACTION_ERROR_NEEDS_PIC;
    return type > LARCH_TLS_IE_PC_LO12 || (job->object_findings & KEEPS_INITIAL_EXEC)
               ? ACTION_GOT_TP_OFFSET
               : action;
  case ACTION_RELAX_DESC_TO_IE:
    // Two instructions may not reach the GOT.
    return job->object_findings & HAS_FAR_DESCRIPTORS ? ACTION_GOT_TLS_DESC : action;
  default:
    return action;
  }
}

static void store_code(const struct apply_job *job, const struct elf_reloc *reloc, uint32_t code,
                       uint32_t type, uint64_t subject) {
  write_le32(job->bytes + reloc->offset, code);
  loongarch_store(job, reloc, type, reloc->offset, subject);
  restate_as(job, reloc, type, reloc->offset);
}

static void make_initial_exec(const struct apply_job *job, const struct elf_reloc *reloc) {
  uint64_t slot = job->subject_value(job, reloc, ACTION_GOT_TP_OFFSET) + (uint64_t)reloc->addend;
  if (reloc->type == LARCH_TLS_DESC_LD)
    store_code(job, reloc, CODE_PCALAU12I | A0, LARCH_TLS_IE_PC_HI20, slot);
  else if (reloc->type == LARCH_TLS_DESC_CALL)
    store_code(job, reloc, CODE_LD_D | code_registers(A0, A0), LARCH_TLS_IE_PC_LO12, slot);
  else
    write_le32(job->bytes + reloc->offset, CODE_NOP);
}

static void make_local_exec(const struct apply_job *job, const struct elf_reloc *reloc) {
  uint64_t offset = job->subject_value(job, reloc, ACTION_TP_OFFSET) + (uint64_t)reloc->addend;
  uint32_t code = read_le32(job->bytes + reloc->offset);
  uint32_t result = reloc->type >= LARCH_TLS_DESC_PC_HI20 ? A0 : code_result(code);
  switch (reloc->type) {
  case LARCH_TLS_IE_PC_HI20:
  case LARCH_TLS_DESC_LD:
    store_code(job, reloc, CODE_LU12I_W | result, LARCH_TLS_LE_HI20, offset);
    break;
  case LARCH_TLS_LE_LO12: // What shrinking has left of a pair.
  case LARCH_TLS_IE_PC_LO12:
  case LARCH_TLS_DESC_CALL: {
    // For a small offset, shrinking may have removed the instruction before.
    uint32_t base = reloc->type == LARCH_TLS_DESC_CALL ? A0 : code_base(code);
    store_code(job, reloc, CODE_ORI | code_registers(result, offset < PAGE_BYTES ? ZERO : base),
               LARCH_TLS_LE_LO12, offset);
    break;
  }
  default:
    write_le32(job->bytes + reloc->offset, CODE_NOP);
  }
}

void loongarch_rewrite_tls(const struct apply_job *job, size_t index) {
  if (job->actions[index] == ACTION_RELAX_DESC_TO_IE)
    make_initial_exec(job, &job->relocs[index]);
  else
    make_local_exec(job, &job->relocs[index]);
}
