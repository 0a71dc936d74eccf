// Relaxes thread-local accesses (see target/tls_abi.h); the thread pointer is r2. Each access has a
// setup, which has a GOT relocation, and a use, which has a marker relocation. They change
// together, though they may lie far apart:
//
//                     setup                           use
//   general dynamic   addi r3,r30,x@got@tlsgd         bl __tls_get_addr(x@tlsgd)
//   local dynamic     addi r3,r30,x@got@tlsld         bl __tls_get_addr(x@tlsld)
//   initial exec      lwz r9,x@got@tprel(r30)         lwzx r4,r9,x@tls, or another indexed form
//   local exec        addis r9,r2,x@tprel@ha          lwz r4,x@tprel@l(r9)
//
// Nothing ties a use to its setup, which may even be in another section of the function. So if any
// instruction is not recognised, all of its kind in the object keep their model, which is slower
// but just as right.
#include "arch/ppc32/internal.h"
#include "options/options.h"

// The GOT relocations of each model come in this order.
enum part { PART_WHOLE, PART_LOW, PART_HIGH, PART_HIGH_ADJUSTED, PART_COUNT };

static enum part part_of(const struct elf_reloc *reloc) {
  return (reloc->type - PPC32_GOT_TLSGD16) % PART_COUNT;
}

static bool is_marker(const struct elf_reloc *reloc) {
  return reloc->type == PPC32_TLS || reloc->type == PPC32_TLSGD || reloc->type == PPC32_TLSLD;
}

static bool is_direct_call(const struct elf_reloc *reloc) {
  return reloc->type == PPC32_REL24 || reloc->type == PPC32_PLTREL24 ||
         reloc->type == PPC32_LOCAL24PC;
}

// Whether it is on the branch of a call, be that direct or the last of an inline sequence.
static bool ends_call(const struct elf_reloc *reloc) {
  return is_direct_call(reloc) || reloc->type == PPC32_PLTCALL;
}

static bool relaxes_call(enum reloc_action action) {
  return action == ACTION_RELAX_GD_TO_IE || action == ACTION_RELAX_GD_TO_LE ||
         action == ACTION_RELAX_LD_TO_LE;
}

static bool is_known_setup(const struct refine_job *job, size_t index, enum opcode opcode) {
  const struct elf_reloc *reloc = &job->relocs[index];
  if (reloc->addend || !ppc32_is_in_instruction(job, reloc))
    return false;
  uint64_t start = reloc->offset - immediate_offset(job->format);
  // Before there were markers, the call had to come next.
  if (opcode == OPCODE_ADDI && index + 1 < job->reloc_count && is_direct_call(&reloc[1]) &&
      reloc[1].offset == start + INSTRUCTION_SIZE)
    return false;
  unsigned found = opcode_of(elf_read32(job->format, job->bytes + start));
  return part_of(reloc) == PART_HIGH_ADJUSTED ? found == OPCODE_ADDIS
                                              : part_of(reloc) != PART_HIGH && found == opcode;
}

// The relocation of the call follows its marker. With -fno-plt or -mlongcall a call is four
// instructions, each with a marker and a relocation.
static bool is_known_call(const struct refine_job *job, size_t index) {
  const struct elf_reloc *marker = &job->relocs[index], *call = marker + 1;
  if (index + 1 == job->reloc_count)
    return false;
  if (call->type == PPC32_PLT16_HA || call->type == PPC32_PLT16_LO)
    return call->offset == marker->offset + immediate_offset(job->format);
  bool returns_here = elf_read32(job->format, job->bytes + marker->offset) & LINK_BIT;
  return call->offset == marker->offset &&
         (call->type == PPC32_PLTSEQ || (returns_here && ends_call(call)));
}

static bool adds_to_thread_pointer(const struct refine_job *job, const struct elf_reloc *reloc) {
  if (!ppc32_is_in_instruction(job, reloc))
    return false;
  uint32_t code =
      elf_read32(job->format, job->bytes + reloc->offset - immediate_offset(job->format));
  return opcode_of(code) == OPCODE_ADDIS && base_register(code) == THREAD_POINTER;
}

static bool is_in_bounds(const struct refine_job *job, const struct elf_reloc *reloc) {
  return range_fits(reloc->offset, is_marker(reloc) ? INSTRUCTION_SIZE : 2, job->size);
}

uint32_t ppc32_survey_tls(const struct refine_job *job) {
  uint32_t findings = 0;
  bool has_setup = false, has_call = false;
  for (size_t i = 0; i < job->reloc_count; i++) {
    const struct elf_reloc *reloc = &job->relocs[i];
    if (!is_in_bounds(job, reloc))
      continue;
    if (reloc->type == PPC32_TLSGD || reloc->type == PPC32_TLSLD) {
      has_call = true;
      findings |= is_known_call(job, i) ? 0 : KEEPS_CALLS;
    } else if (reloc->type >= PPC32_GOT_TLSGD16 && reloc->type <= PPC32_GOT_TLSLD16_HA) {
      has_setup = true;
      findings |= is_known_setup(job, i, OPCODE_ADDI) ? 0 : KEEPS_CALLS;
    } else if (reloc->type == PPC32_TLS) {
      findings |=
          displacement_opcode(elf_read32(job->format, job->bytes + reloc->offset), THREAD_POINTER)
              ? 0
              : KEEPS_INITIAL_EXEC;
    } else if (reloc->type >= PPC32_GOT_TPREL16 && reloc->type <= PPC32_GOT_TPREL16_HA) {
      findings |= is_known_setup(job, i, OPCODE_LWZ) ? 0 : KEEPS_INITIAL_EXEC;
    } else if (reloc->type == PPC32_TPREL16_HI ||
               (reloc->type == PPC32_TPREL16_HA && !adds_to_thread_pointer(job, reloc))) {
      findings |= KEEPS_UPPER_TP_OFFSETS;
    }
  }
  // A section with setups but no marked call may call __tls_get_addr without markers.
  return findings | (has_setup && !has_call ? KEEPS_CALLS : 0);
}

// In GNU ld's image, a missing weak variable that is not hidden has a slot.
static void give_slot_if_missing(const struct refine_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  if (ELF64_ST_VISIBILITY(job->symbols[reloc->symbol_index].other) != STV_DEFAULT ||
      job->definition_of(job, reloc) != DEFINITION_NONE)
    return;
  if (job->actions[index] == ACTION_RELAX_GD_TO_LE)
    job->actions[index] = ACTION_RELAX_GD_TO_IE;
  else if (job->actions[index] == ACTION_RELAX_IE_TO_LE)
    job->actions[index] = ACTION_GOT_TP_OFFSET;
}

void ppc32_refine_tls(const struct refine_job *job) {
  bool relaxes_calls = !(job->object_findings & KEEPS_CALLS);
  bool relaxes_initial_exec = !(job->object_findings & KEEPS_INITIAL_EXEC);
  for (size_t i = 0; i < job->reloc_count; i++) {
    if (job->options->policy.makes_gnu_image)
      give_slot_if_missing(job, i);
    bool is_dynamic = relaxes_call(job->actions[i]);
    if (is_dynamic ? !relaxes_calls
                   : job->actions[i] == ACTION_RELAX_IE_TO_LE && !relaxes_initial_exec)
      refine_unrelax(job, i);
    else if (is_dynamic && is_marker(&job->relocs[i]))
      job->actions[i + 1] = ACTION_SKIP;
  }
}

// Relaxed local-dynamic code yields what __tls_get_addr did, so DTP offsets need no rewriting.
static uint64_t tp_offset(const struct apply_job *job, size_t index) {
  return job->actions[index] == ACTION_RELAX_LD_TO_LE
             ? job->bases.tls_block_addr - job->bases.thread_pointer_addr
             : job->subject_value(job, &job->relocs[index], ACTION_TP_OFFSET);
}

// The relocation is now that of the immediate of the instruction at `code`.
static void restate_tp_offset(const struct apply_job *job, size_t index, enum ppc32_reloc type,
                              const uint8_t *code) {
  if (job->actions[index] != ACTION_RELAX_LD_TO_LE)
    restate_as(job, &job->relocs[index], type,
               (uint64_t)(code - job->bytes) + immediate_offset(job->bases.format));
}

static void rewrite_setup(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint8_t *code = job->bytes + reloc->offset - immediate_offset(job->bases.format);
  uint32_t setup = elf_read32(job->bases.format, code);
  unsigned result = result_register(setup), base = base_register(setup);
  bool is_upper_half = part_of(reloc) == PART_HIGH_ADJUSTED;
  if (job->actions[index] != ACTION_RELAX_GD_TO_IE) {
    elf_write32(job->bases.format, code,
                is_upper_half ? NOP : add_high(result, THREAD_POINTER, tp_offset(job, index)));
    if (!is_upper_half)
      restate_tp_offset(job, index, PPC32_TPREL16_HA, code);
    return;
  }
  if (!is_upper_half)
    elf_write32(job->bases.format, code, with_immediate(OPCODE_LWZ, result, base, 0));
  ppc32_store_as(job, reloc, PPC32_GOT_TPREL16 + part_of(reloc),
                 job->subject_value(job, reloc, ACTION_GOT_TP_OFFSET));
  restate_as(job, reloc, PPC32_GOT_TPREL16 + part_of(reloc), reloc->offset);
}

static void replace_call(const struct apply_job *job, size_t index) {
  const struct elf_reloc *marker = &job->relocs[index], *call = marker + 1;
  uint8_t *code = job->bytes + marker->offset;
  if (!ends_call(call)) {
    elf_write32(job->bases.format, code, NOP);
  } else if (job->actions[index] == ACTION_RELAX_GD_TO_IE) {
    elf_write32(job->bases.format, code, add_registers(R3, R3, THREAD_POINTER));
    restate_as(job, marker, PPC32_TLS, marker->offset);
  } else {
    elf_write32(job->bases.format, code,
                with_immediate(OPCODE_ADDI, R3, R3, tp_offset(job, index)));
    restate_tp_offset(job, index, PPC32_TPREL16_LO, code);
  }
}

void ppc32_rewrite_tls(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint8_t *code = job->bytes + reloc->offset;
  if (!is_marker(reloc)) {
    rewrite_setup(job, index);
  } else if (reloc->type == PPC32_TLS) {
    uint32_t use = elf_read32(job->bases.format, code);
    elf_write32(job->bases.format, code,
                with_immediate(displacement_opcode(use, THREAD_POINTER), result_register(use),
                               base_register(use), tp_offset(job, index)));
    restate_tp_offset(job, index, PPC32_TPREL16_LO, code);
  } else {
    replace_call(job, index);
  }
}

// Which half of a TP offset a relocation's instruction now holds. PART_COUNT if neither.
static enum part local_exec_part(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  switch (job->actions[index]) {
  case ACTION_TP_OFFSET:
    return reloc->type == PPC32_TPREL16_HA   ? PART_HIGH_ADJUSTED
           : reloc->type == PPC32_TPREL16_LO ? PART_LOW
                                             : PART_COUNT;
  case ACTION_RELAX_GD_TO_LE:
  case ACTION_RELAX_LD_TO_LE:
  case ACTION_RELAX_IE_TO_LE:
    if (!is_marker(reloc))
      return part_of(reloc) == PART_HIGH_ADJUSTED ? PART_COUNT : PART_HIGH_ADJUSTED;
    return reloc->type == PPC32_TLS || ends_call(reloc + 1) ? PART_LOW : PART_COUNT;
  default:
    return PART_COUNT;
  }
}

// Where an offset fits in 16 bits, GNU ld makes the addis a nop, and has its user count from the
// thread pointer. It gives a missing weak variable the offset zero.
void ppc32_shorten_tp_offsets(const struct apply_job *job) {
  struct elf_format format = job->bases.format;
  for (size_t i = 0; i < job->reloc_count && !(job->bases.link_findings & KEEPS_UPPER_TP_OFFSETS);
       i++) {
    const struct elf_reloc *reloc = &job->relocs[i];
    enum part part = local_exec_part(job, i);
    uint64_t start = reloc->offset - (is_marker(reloc) ? 0 : immediate_offset(format));
    if (part == PART_COUNT || !range_fits(start, INSTRUCTION_SIZE, job->size))
      continue;
    bool is_missing =
        job->actions[i] != ACTION_RELAX_LD_TO_LE && !job->symbol_section_name(job, reloc);
    uint64_t offset = is_missing ? 0 : tp_offset(job, i);
    offset += job->actions[i] == ACTION_TP_OFFSET ? (uint64_t)reloc->addend : 0;
    if (!fits_signed((uint64_t)sign_extend(offset, 32), 16))
      continue;
    if (part == PART_LOW) {
      store_under_mask(format, job->bytes + start, BASE_REGISTER_MASK | 0xffff,
                       THREAD_POINTER << 16 | (uint16_t)offset);
    } else {
      elf_write32(format, job->bytes + start, NOP);
      restate_as_none(job, reloc);
    }
  }
}
