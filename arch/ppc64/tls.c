// Relaxes thread-local accesses (see target/tls_abi.h); the thread pointer is r13. Each access has
// a setup, which has GOT relocations, and a use, which has a marker relocation. With a TOC pointer:
//
//                     setup                                        use
//   general dynamic   addis r3,r2,...; addi r3,r3,x@got@tlsgd@l    bl __tls_get_addr(x@tlsgd)
//   local dynamic     addis r3,r2,...; addi r3,r3,x@got@tlsld@l    bl __tls_get_addr(x@tlsld)
//   initial exec      addis r9,r2,...; ld r9,x@got@tprel@l(r9)     add r4,r9,x@tls, or an access
//   local exec        nop; addis r9,r13,x@tprel@ha                 addi r4,r9,x@tprel@l
//
// A PC-relative setup is one pla or pld. For local exec it becomes paddi r9,r13,x@tprel, which
// leaves the use nothing to add.
//
// A use may lie in another section of the function than its setup. So if any instruction is not
// recognised, all of its kind in the object keep their model, which is slower but just as right.
#include "arch/ppc64/internal.h"

// The 16-bit GOT relocations of each model come in this order.
enum part { PART_WHOLE, PART_LOW, PART_HIGH, PART_HIGH_ADJUSTED, PART_PREFIXED };

static enum part part_of(uint32_t type) {
  return type >= PPC64_GOT_TLSGD_PCREL34 ? PART_PREFIXED
                                         : (type - PPC64_GOT_TLSGD16) % PART_PREFIXED;
}

static bool is_tls_marker(uint32_t type) {
  return type == PPC64_TLS || type == PPC64_TLSGD || type == PPC64_TLSLD;
}

static bool sets_up_call(uint32_t type) {
  return (type >= PPC64_GOT_TLSGD16 && type <= PPC64_GOT_TLSLD16_HA) ||
         type == PPC64_GOT_TLSGD_PCREL34 || type == PPC64_GOT_TLSLD_PCREL34;
}

static bool sets_up_offset(uint32_t type) {
  return (type >= PPC64_GOT_TPREL16_DS && type <= PPC64_GOT_TPREL16_HA) ||
         type == PPC64_GOT_TPREL_PCREL34;
}

static bool is_call(uint32_t type) {
  return type == PPC64_REL24 || lacks_toc(type) || type == PPC64_PLTCALL ||
         type == PPC64_PLTCALL_NOTOC;
}

static bool follows_prefixed_setup(uint32_t call_type) {
  return lacks_toc(call_type) || call_type == PPC64_PLTCALL_NOTOC;
}

static bool is_prefixed_slot_load(uint32_t type) {
  return type == PPC64_PLT_PCREL34 || type == PPC64_PLT_PCREL34_NOTOC;
}

// The instruction that takes a displacement, of zero, where `use` takes the thread pointer. Zero if
// there is none.
static uint32_t with_displacement(uint32_t use) {
  enum {
    INDEXED_MASK = 0xfc00ffff,
    LDX = 0x7c00682a,
    STDX = 0x7c00692a,
    LWAX = 0x7c006aaa,
    LWA = 2
  };
  uint32_t form = base_register(use) == R0 ? 0 : use & INDEXED_MASK;
  unsigned opcode = form == LDX || form == LWAX ? OPCODE_LD
                    : form == STDX              ? OPCODE_STD
                                                : displacement_opcode(use, THREAD_POINTER);
  return opcode ? with_immediate(opcode, result_register(use), base_register(use),
                                 form == LWAX ? LWA : 0)
                : 0;
}

static uint64_t use_offset(const struct elf_reloc *marker) {
  return align_down(marker->offset, INSTRUCTION_SIZE);
}

static bool is_known_use(const struct refine_job *job, const struct elf_reloc *marker) {
  return !marker->addend && marker->offset - use_offset(marker) <= 1 &&
         range_fits(use_offset(marker), INSTRUCTION_SIZE, job->size) &&
         with_displacement(read_le32(job->bytes + use_offset(marker)));
}

static bool is_known_setup(const struct refine_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  enum part part = part_of(reloc->type);
  bool is_for_call = sets_up_call(reloc->type);
  uint64_t size = part == PART_PREFIXED ? PREFIXED_SIZE : INSTRUCTION_SIZE;
  if (reloc->addend || part == PART_HIGH || !range_fits(reloc->offset, size, job->size))
    return false;
  // Before there were markers, the call had to come next.
  if (is_for_call && index + 1 < job->reloc_count && is_call(reloc[1].type) &&
      reloc[1].offset == reloc->offset + size)
    return false;
  const uint8_t *code = job->bytes + reloc->offset;
  if (part == PART_PREFIXED)
    return is_for_call ? is_prefixed_from_pc(code, PREFIX_SAME_OPCODE, OPCODE_ADDI)
                       : is_prefixed_from_pc(code, PREFIX_NEW_OPCODE, OPCODE_PLD);
  if (part == PART_HIGH_ADJUSTED)
    return opcode_of(read_le32(code)) == OPCODE_ADDIS;
  return is_for_call ? opcode_of(read_le32(code)) == OPCODE_ADDI : is_ld(read_le32(code));
}

// The relocation of the call follows its marker. With -fno-plt or -mlongcall a call is several
// instructions, each with a marker and a relocation.
static bool is_known_call(const struct refine_job *job, size_t index) {
  const struct elf_reloc *marker = &job->relocs[index], *call = marker + 1;
  if (index + 1 == job->reloc_count || call->offset != marker->offset ||
      !range_fits(marker->offset, INSTRUCTION_SIZE, job->size))
    return false;
  if (is_call(call->type))
    return read_le32(job->bytes + call->offset) & LINK_BIT;
  return call->type == PPC64_PLT16_HA || call->type == PPC64_PLT16_LO_DS ||
         is_prefixed_slot_load(call->type) || call->type == PPC64_PLTSEQ ||
         call->type == PPC64_PLTSEQ_NOTOC;
}

uint32_t ppc64_survey_tls(const struct refine_job *job) {
  uint32_t findings = 0;
  // The forms, with and without a prefix, that the section's setups and calls have: a bit each.
  unsigned setup_forms = 0, call_forms = 0;
  for (size_t i = 0; i < job->reloc_count; i++) {
    uint32_t type = job->relocs[i].type;
    if (type == PPC64_TLS) {
      findings |= is_known_use(job, &job->relocs[i]) ? 0 : KEEPS_INITIAL_EXEC;
    } else if (is_tls_marker(type)) {
      if (!is_known_call(job, i))
        findings |= KEEPS_TLS_CALLS;
      else if (is_call(job->relocs[i + 1].type))
        call_forms |= 1U << follows_prefixed_setup(job->relocs[i + 1].type);
    } else if (sets_up_call(type)) {
      setup_forms |= 1U << (part_of(type) == PART_PREFIXED);
      findings |= is_known_setup(job, i) ? 0 : KEEPS_TLS_CALLS;
    } else if (sets_up_offset(type)) {
      findings |= is_known_setup(job, i) ? 0 : KEEPS_INITIAL_EXEC;
    }
  }
  // A setup without a marked call of its form may lead to a call that has no marker.
  return findings | (setup_forms & ~call_forms ? KEEPS_TLS_CALLS : 0);
}

void ppc64_refine_tls(const struct refine_job *job, size_t index) {
  bool has_call = job->actions[index] != ACTION_RELAX_IE_TO_LE;
  if (job->object_findings & (has_call ? KEEPS_TLS_CALLS : KEEPS_INITIAL_EXEC))
    refine_unrelax(job, index);
  else if (has_call && is_tls_marker(job->relocs[index].type))
    job->actions[index + 1] = ACTION_SKIP;
}

// Relaxed local-dynamic code yields what __tls_get_addr did, so DTP offsets need no rewriting.
static void store_tp_offset(const struct apply_job *job, size_t index, enum ppc64_reloc type) {
  const struct elf_reloc *reloc = &job->relocs[index];
  if (job->actions[index] == ACTION_RELAX_LD_TO_LE) {
    ppc64_store(job, reloc, type, reloc->offset,
                job->bases.tls_block_addr - job->bases.thread_pointer_addr);
    return;
  }
  ppc64_store(job, reloc, type, reloc->offset, job->subject_value(job, reloc, ACTION_TP_OFFSET));
  restate_as(job, reloc, type, reloc->offset);
}

static void set_up_initial_exec(const struct apply_job *job, const struct elf_reloc *reloc) {
  uint8_t *code = job->bytes + reloc->offset;
  enum part part = part_of(reloc->type);
  if (part == PART_PREFIXED)
    write_prefixed(code, PREFIX_NEW_OPCODE | PREFIX_FROM_PC, OPCODE_PLD,
                   result_register(read_le32(code + INSTRUCTION_SIZE)), R0, 0);
  else if (part != PART_HIGH_ADJUSTED)
    write_le32(code, with_immediate(OPCODE_LD, result_register(read_le32(code)),
                                    base_register(read_le32(code)), 0));
  uint32_t type = part == PART_PREFIXED ? PPC64_GOT_TPREL_PCREL34 : PPC64_GOT_TPREL16_DS + part;
  ppc64_store(job, reloc, type, reloc->offset,
              job->subject_value(job, reloc, ACTION_GOT_TP_OFFSET));
  restate_as(job, reloc, type, reloc->offset);
}

static void set_up_local_exec(const struct apply_job *job, size_t index) {
  uint8_t *code = job->bytes + job->relocs[index].offset;
  enum part part = part_of(job->relocs[index].type);
  if (part == PART_HIGH_ADJUSTED) {
    write_le32(code, NOP);
  } else if (part == PART_PREFIXED) {
    write_prefixed(code, PREFIX_SAME_OPCODE, OPCODE_ADDI,
                   result_register(read_le32(code + INSTRUCTION_SIZE)), THREAD_POINTER, 0);
    store_tp_offset(job, index, PPC64_TPREL34);
  } else {
    write_le32(code, add_high(result_register(read_le32(code)), THREAD_POINTER, 0));
    store_tp_offset(job, index, PPC64_TPREL16_HA);
  }
}

// An inline call saves and restores r2 itself. Both instructions stay, for other calls may share
// them.
static void replace_call(const struct apply_job *job, size_t index) {
  const struct elf_reloc *marker = &job->relocs[index], *call = marker + 1;
  uint8_t *code = job->bytes + marker->offset;
  if (is_prefixed_slot_load(call->type)) {
    write_le32(code, NOP);
    write_le32(code + INSTRUCTION_SIZE, NOP);
  } else if (!is_call(call->type)) {
    if (read_le32(code) != SAVE_TOC)
      write_le32(code, NOP);
  } else if (job->actions[index] == ACTION_RELAX_GD_TO_IE) {
    write_le32(code, add_registers(R3, R3, THREAD_POINTER));
    restate_as(job, marker, PPC64_TLS, marker->offset + follows_prefixed_setup(call->type));
  } else if (follows_prefixed_setup(call->type)) {
    write_le32(code, NOP);
  } else {
    write_le32(code, with_immediate(OPCODE_ADDI, R3, R3, 0));
    store_tp_offset(job, index, PPC64_TPREL16_LO);
  }
}

static void rewrite_use(const struct apply_job *job, size_t index) {
  const struct elf_reloc *marker = &job->relocs[index];
  uint8_t *code = job->bytes + use_offset(marker);
  uint32_t use = with_displacement(read_le32(code));
  write_le32(code, use);
  bool is_ds_form = opcode_of(use) == OPCODE_LD || opcode_of(use) == OPCODE_STD;
  if (marker->offset == use_offset(marker))
    store_tp_offset(job, index, is_ds_form ? PPC64_TPREL16_LO_DS : PPC64_TPREL16_LO);
}

void ppc64_rewrite_tls(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  if (reloc->type == PPC64_TLS)
    rewrite_use(job, index);
  else if (is_tls_marker(reloc->type))
    replace_call(job, index);
  else if (job->actions[index] == ACTION_RELAX_GD_TO_IE)
    set_up_initial_exec(job, reloc);
  else
    set_up_local_exec(job, index);
}
