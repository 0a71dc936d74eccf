// Reviews the core's plan for a section, and makes the rewrites that are not about TLS.
//
// Code that loads an address from the GOT can compute it instead, once the linker knows that the
// symbol is in this image and that its address is even:
//
//   lgrl %r1, x@GOTENT       ->  larl %r1, x
//   lg   %r1, x@GOT(%r12)    ->  larl %r1, x
#include "arch/s390x/internal.h"

static bool has_long_distance(const struct elf_reloc *reloc) {
  return reloc->type == S390X_PC32DBL || reloc->type == S390X_PLT32DBL;
}

static bool is_short_branch(const struct elf_reloc *reloc) {
  return reloc->type == S390X_PC16DBL || reloc->type == S390X_PLT16DBL;
}

static bool is_prediction(const struct elf_reloc *reloc) {
  return reloc->type >= S390X_PC12DBL && reloc->type <= S390X_PLT24DBL;
}

bool s390x_is_branch(const uint8_t *section, const struct elf_reloc *reloc) {
  if (has_long_distance(reloc))
    return s390x_is_on(section, reloc, OPCODE_BRASL) || s390x_is_on(section, reloc, OPCODE_BRCL);
  return is_short_branch(reloc);
}

static bool can_bypass_got(const struct refine_job *job, const struct elf_reloc *reloc) {
  if (!job->is_code || elf_symbol_type(&job->symbols[reloc->symbol_index]) == STT_SECTION)
    return false;
  if (reloc->type == S390X_GOTENT)
    return reloc->addend == FIELD_OFFSET && s390x_is_on(job->bytes, reloc, OPCODE_LGRL);
  if ((reloc->type != S390X_GOT12 && reloc->type != S390X_GOT20) || reloc->addend ||
      reloc->offset < FIELD_OFFSET ||
      !range_fits(reloc->offset - FIELD_OFFSET, LONG_SIZE, job->size))
    return false;
  const uint8_t *code = job->bytes + reloc->offset - FIELD_OFFSET;
  return code_is_lg(code) && !code_index_register(code);
}

// The type does not tell a call from the taking of an address. GCC writes `larl %r1, f@PLT` where
// it wants the one address that every module knows f by, and `brasl %r14, f` for some calls.
static uint8_t plan_by_instruction(const struct refine_job *job, const struct elf_reloc *reloc,
                                   uint8_t action) {
  if (reloc->type == S390X_PC32DBL)
    return s390x_is_branch(job->bytes, reloc) ? job->plan_as(job, reloc, S390X_PLT32DBL) : action;
  if (!s390x_is_on(job->bytes, reloc, OPCODE_LARL))
    return action;
  // Where only the loader knows that address, the PLT entry is what the code asked for.
  uint8_t as_address = job->plan_as(job, reloc, S390X_PC32DBL);
  return as_address == ACTION_CANONICAL_PLT || as_address == ACTION_NULL_ADDRESS ? as_address
                                                                                 : action;
}

static bool can_avoid_null(const struct refine_job *job, const struct elf_reloc *reloc) {
  // Without a symbol, the destination is a number.
  if (!job->is_code || !reloc->symbol_index || reloc->offset < FIELD_OFFSET)
    return false;
  if (!has_long_distance(reloc))
    return is_short_branch(reloc) || is_prediction(reloc);
  return s390x_is_on(job->bytes, reloc, OPCODE_LARL)
             ? fits_signed((uint64_t)reloc->addend - FIELD_OFFSET, 16)
             : code_size(job->bytes + reloc->offset - FIELD_OFFSET) == LONG_SIZE;
}

void s390x_refine(const struct refine_job *job) {
  for (size_t i = 0; i < job->reloc_count; i++) {
    const struct elf_reloc *reloc = &job->relocs[i];
    switch (job->actions[i]) {
    case ACTION_DIRECT:
    case ACTION_SKIP:
      break;
    case ACTION_RELAX_GOT:
      if (!can_bypass_got(job, reloc))
        refine_unrelax(job, i);
      break;
    case ACTION_CALL_NOTHING:
      if (!can_avoid_null(job, reloc))
        refine_unrelax(job, i);
      break;
    case ACTION_RELAX_GD_TO_IE ... ACTION_RELAX_IE_TO_LE:
      s390x_refine_tls(job, i);
      break;
    default:
      if (job->is_code && has_long_distance(reloc))
        job->actions[i] = plan_by_instruction(job, reloc, job->actions[i]);
    }
  }
}

static void bypass_got(const struct apply_job *job, const struct elf_reloc *reloc) {
  code_set_opcode(job->bytes + reloc->offset - FIELD_OFFSET, OPCODE_LARL);
  s390x_store(job, reloc, S390X_PC32DBL, reloc->offset,
              job->table.values[reloc->symbol_index] + FIELD_OFFSET);
  restate(job, reloc, reloc_retyped(*reloc, S390X_PC32DBL, reloc->offset, FIELD_OFFSET));
}

// An undefined weak symbol's address is zero, which may be out of reach, and which no distance
// leads to in an image that moves.
static void avoid_null(const struct apply_job *job, const struct elf_reloc *reloc) {
  uint8_t *code = job->bytes + reloc->offset - FIELD_OFFSET;
  uint64_t place = job->addr + reloc->offset, addend = (uint64_t)reloc->addend;
  if (!job->bases.is_pic && has_long_distance(reloc) && fits_signed(addend - place, 33)) {
    s390x_store(job, reloc, reloc->type, reloc->offset, addend);
    restate(job, reloc, *reloc);
  } else if (has_long_distance(reloc) && code_opcode(code) == OPCODE_LARL) {
    code_set_opcode(code, OPCODE_LGHI);
    write_be16(code + FIELD_OFFSET, addend - FIELD_OFFSET);
    memset(code + 4, NO_OP_BYTE, LONG_SIZE - 4);
  } else {
    // A call or an access must fault if it is ever reached. So it branches to its own distance,
    // whose first halfword is no instruction.
    if (has_long_distance(reloc) && !s390x_is_branch(job->bytes, reloc))
      write_be16(code, OPCODE_BRCL | CONDITION_ALWAYS << 4);
    s390x_store(job, reloc, reloc->type, reloc->offset, place + FIELD_OFFSET);
  }
}

void s390x_rewrite(const struct apply_job *job, size_t index) {
  if (job->actions[index] == ACTION_RELAX_GOT)
    bypass_got(job, &job->relocs[index]);
  else if (job->actions[index] == ACTION_CALL_NOTHING)
    avoid_null(job, &job->relocs[index]);
  else
    s390x_rewrite_tls(job, index);
}
