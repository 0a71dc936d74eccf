// Relaxes thread-local accesses (see target/tls_abi.h). Each yields an offset from the thread
// pointer, which the code then adds. Most have two parts: a literal, usually in another section,
// and a marked instruction that uses it. The two change together:
//
//                     literal                 use
//   general dynamic   .quad x@TLSGD           brasl %r14, __tls_get_offset@PLT:tls_gdcall:x
//   local dynamic     .quad x@TLSLDM          brasl %r14, __tls_get_offset@PLT:tls_ldcall:x
//   initial exec      .quad x@GOTNTPOFF       lg %r2, 0(%r2, %r12):tls_load:x
//                     .quad x@INDNTPOFF       lg %r2, 0(%r2):tls_load:x
//   local exec        .quad x@NTPOFF          nothing, or a move
//
// Nothing ties a use to its literal. So if any use is not recognised, or none is marked, all of
// that kind in the object keep their model, which is slower but just as right.
//
// Compilers write initial exec without a literal. Of those forms only `lgrl %r1, x@INDNTPOFF` is
// relaxed: the others do not prove that the processor has lgfi. They load a constant from the GOT.
#include "arch/s390x/internal.h"

// What an object's sections show.
enum {
  HAS_CALL = 1 << 0,
  HAS_SHORT_CALL = 1 << 1, // From -msmall-exec. It leaves no room for initial exec's load.
  HAS_LOAD = 1 << 2,
  HAS_UNKNOWN_CALL = 1 << 3, // Or a literal with an addend, as below.
  HAS_UNKNOWN_LOAD = 1 << 4,
};

// NULL unless all of the marked instruction is in the section.
static const uint8_t *marked_code(const uint8_t *section, uint64_t size,
                                  const struct elf_reloc *marker) {
  return marker->offset < size &&
                 range_fits(marker->offset, code_size(section + marker->offset), size)
             ? section + marker->offset
             : NULL;
}

static uint32_t survey_call(const uint8_t *code) {
  if (code && code_opcode(code) == OPCODE_BRASL)
    return HAS_CALL;
  if (code && (code_opcode(code) == OPCODE_BRAS || code[0] == BYTE_BAS || code[0] == BYTE_BASR))
    return HAS_CALL | HAS_SHORT_CALL;
  return HAS_UNKNOWN_CALL;
}

// The register that a marked load takes the literal from. Zero if the load is of no known form.
static unsigned literal_register(const uint8_t *code) {
  if (!code || code_size(code) != LONG_SIZE || !code_is_lg(code) ||
      bits_of(read_be32(code + 2), 27, 8))
    return 0;
  unsigned index = code_index_register(code), base = code_base_register(code);
  if (!index || !base)
    return index | base;
  return base == GOT_REGISTER ? index : index == GOT_REGISTER ? base : 0;
}

uint32_t s390x_survey_tls(const struct refine_job *job) {
  uint32_t findings = 0;
  for (const struct elf_reloc *reloc = job->relocs; reloc != job->relocs + job->reloc_count;
       reloc++) {
    switch (reloc->type) {
    case S390X_TLS_GDCALL:
    case S390X_TLS_LDCALL:
      findings |= survey_call(marked_code(job->bytes, job->size, reloc));
      break;
    case S390X_TLS_LOAD:
      findings |=
          literal_register(marked_code(job->bytes, job->size, reloc)) ? HAS_LOAD : HAS_UNKNOWN_LOAD;
      break;
    case S390X_TLS_GD64:
    case S390X_TLS_LDM64:
      findings |= reloc->addend ? HAS_UNKNOWN_CALL : 0;
      break;
    case S390X_TLS_GOTIE64:
    case S390X_TLS_IE64:
      findings |= reloc->addend ? HAS_UNKNOWN_LOAD : 0;
      break;
    default:
      break;
    }
  }
  return findings;
}

static bool can_relax(const struct refine_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint32_t findings = job->object_findings;
  switch (reloc->type) {
  case S390X_TLS_IEENT:
    return job->is_code && reloc->addend == FIELD_OFFSET &&
           s390x_is_on(job->bytes, reloc, OPCODE_LGRL);
  case S390X_TLS_GOTIE12:
  case S390X_TLS_GOTIE20:
    return false;
  case S390X_TLS_GOTIE64:
  case S390X_TLS_IE64:
  case S390X_TLS_LOAD:
    return (findings & HAS_LOAD) && !(findings & HAS_UNKNOWN_LOAD);
  default:
    if (job->actions[index] == ACTION_RELAX_GD_TO_IE && (findings & HAS_SHORT_CALL))
      return false;
    return (findings & HAS_CALL) && !(findings & HAS_UNKNOWN_CALL);
  }
}

// Assemblers put the call's own relocation on either side of its marker.
static void skip_call_reloc(const struct refine_job *job, size_t index) {
  uint64_t start = job->relocs[index].offset;
  for (size_t i = index ? index - 1 : 0; i <= index + 1 && i < job->reloc_count; i++)
    if (job->relocs[i].offset == start + FIELD_OFFSET &&
        code_size(job->bytes + start) > FIELD_OFFSET)
      job->actions[i] = ACTION_SKIP;
}

void s390x_refine_tls(const struct refine_job *job, size_t index) {
  uint32_t type = job->relocs[index].type;
  if (!can_relax(job, index)) {
    refine_unrelax(job, index);
    // The slot's address moves with the image, as a pointer to the variable's slot would.
    if (job->is_pic && type == S390X_TLS_IE64)
      job->actions[index] = job->is_code ? ACTION_ERROR_NEEDS_PIC : ACTION_RELATIVE_TP_SLOT;
  } else if (type == S390X_TLS_GDCALL || type == S390X_TLS_LDCALL) {
    skip_call_reloc(job, index);
  }
}

static void rewrite_literal(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint8_t *literal = job->bytes + reloc->offset;
  switch (job->actions[index]) {
  case ACTION_RELAX_LD_TO_LE:
    // Like the call, this yields the start of the block, so DTP offsets need no rewriting.
    write_be64(literal, job->bases.tls_block_addr - job->bases.thread_pointer_addr);
    break;
  case ACTION_RELAX_GD_TO_IE:
    write_be64(literal, job->subject_value(job, reloc, ACTION_GOT_TP_OFFSET) - job->bases.got_addr);
    restate_as(job, reloc, S390X_TLS_GOTIE64, reloc->offset);
    break;
  default:
    write_be64(literal, job->subject_value(job, reloc, ACTION_TP_OFFSET));
    restate_as(job, reloc, S390X_TLS_LE64, reloc->offset);
  }
}

static void rewrite_use(const struct apply_job *job, size_t index) {
  const struct elf_reloc *marker = &job->relocs[index];
  const uint8_t *old = marked_code(job->bytes, job->size, marker);
  uint8_t *code = job->bytes + marker->offset;
  bool is_load = marker->type == S390X_TLS_LOAD;
  bool becomes_load = job->actions[index] == ACTION_RELAX_GD_TO_IE;
  // Only another relocation that overlaps the code could have changed it since it was recognised.
  if (!old || ((is_load || becomes_load) && code_size(old) != LONG_SIZE)) {
    job->report(job, marker, FAULT_INSTRUCTION, 0);
  } else if (is_load) {
    // sllg %result, %literal, 0: a move of the same length that keeps the condition code.
    const uint8_t move[] = {0xeb, code_register(old) << 4 | literal_register(old), 0, 0, 0, 0x0d};
    memcpy(code, move, sizeof move);
  } else if (becomes_load) {
    static const uint8_t load[] = {0xe3, 0x22, 0xc0, 0, 0, 0x04}; // lg %r2, 0(%r2, %r12)
    memcpy(code, load, sizeof load);
    restate_as(job, marker, S390X_TLS_LOAD, marker->offset);
  } else if (code_size(old) == LONG_SIZE) {
    static const uint8_t no_op[] = {0xc0, 0x04, 0, 0, 0, 0}; // brcl 0, .
    memcpy(code, no_op, sizeof no_op);
  } else {
    memset(code, NO_OP_BYTE, code_size(old));
  }
}

void s390x_rewrite_tls(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  switch (reloc->type) {
  case S390X_TLS_IEENT: {
    uint64_t offset = job->subject_value(job, reloc, ACTION_TP_OFFSET);
    if (!fits_signed(offset, 32))
      job->report(job, reloc, FAULT_NO_ROOM, offset);
    code_set_opcode(job->bytes + reloc->offset - FIELD_OFFSET, OPCODE_LGFI);
    write_be32(job->bytes + reloc->offset, offset);
    break;
  }
  case S390X_TLS_GDCALL:
  case S390X_TLS_LDCALL:
  case S390X_TLS_LOAD:
    rewrite_use(job, index);
    break;
  default:
    rewrite_literal(job, index);
  }
}
