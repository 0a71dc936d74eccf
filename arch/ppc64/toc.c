// Relaxes accesses to data. The table of contents (TOC) is the GOT and then each object's .toc, in
// which the compiler lists addresses itself. r2 points 32 KiB into it. A load of an address that
// is known becomes a sum, and an upper half that comes to zero goes:
//
//   addis r9,r2,.LC0@toc@ha       addis r9,r2,x@toc@ha       nop
//   ld r9,.LC0@toc@l(r9)          addi r9,r9,x@toc@l         addi r9,r2,x@toc
//
// Nothing ties the halves together, and they may lie in two sections of a function. Each decides
// alike from the symbol, and the survey makes sure beforehand that all in the object can follow.
//
// PC-relative code loads from the GOT with one instruction. If the compiler marks that as having
// a single use, the two merge:
//
//   pld r9,x@got@pcrel            pla r9,x@pcrel             plwz r3,x@pcrel
//   lwz r3,0(r9)                  lwz r3,0(r9)               nop
#include "arch/ppc64/internal.h"
#include "options/parse.h"

// Whether it adds a displacement to a base register that it leaves unchanged.
static bool can_change_base(uint32_t instruction) {
  enum { FIRST_ACCESS = 32 /* lwz */, LAST_ACCESS = 54 /* stfd */ };
  unsigned opcode = opcode_of(instruction);
  if (base_register(instruction) == R0)
    return false;
  if (opcode == OPCODE_LD || opcode == OPCODE_STD)
    return (instruction & 1) == 0;
  return opcode == OPCODE_ADDI || is_dq_form(instruction) || opcode == 57 || opcode == 61 ||
         (opcode >= FIRST_ACCESS && opcode <= LAST_ACCESS && opcode % 2 == 0);
}

static bool is_upper_half(uint32_t instruction) {
  return opcode_of(instruction) == OPCODE_ADDIS && base_register(instruction) == TOC_POINTER;
}

static bool refers_to_toc(const struct refine_job *job, const struct elf_reloc *reloc) {
  return job->file_table_index && reloc->symbol_index < job->symbol_count &&
         job->symbols[reloc->symbol_index].section_index == job->file_table_index;
}

// Zero, which is no instruction, if the place is out of bounds.
static uint32_t instruction_at(const struct refine_job *job, const struct elf_reloc *reloc) {
  return range_fits(reloc->offset, INSTRUCTION_SIZE, job->size)
             ? read_le32(job->bytes + reloc->offset)
             : 0;
}

static uint32_t survey_lower_half(const struct refine_job *job, const struct elf_reloc *reloc) {
  uint32_t instruction = instruction_at(job, reloc);
  return (can_change_base(instruction) ? 0 : KEEPS_UPPER_HALVES) |
         (is_ld(instruction) || !refers_to_toc(job, reloc) ? 0 : KEEPS_TOC_LOADS);
}

static uint32_t survey_access(const struct refine_job *job, const struct elf_reloc *reloc) {
  switch (reloc->type) {
  case PPC64_TOC16:
  case PPC64_TOC16_DS:
    return HAS_SMALL_MODEL;
  case PPC64_TOC16_HA:
    return is_upper_half(instruction_at(job, reloc)) ? 0 : KEEPS_UPPER_HALVES | KEEPS_TOC_LOADS;
  case PPC64_TOC16_HI:
    return KEEPS_UPPER_HALVES | KEEPS_TOC_LOADS;
  case PPC64_TOC16_LO:
  case PPC64_TOC16_LO_DS:
    return survey_lower_half(job, reloc);
  case PPC64_GOT16_HA:
    return is_upper_half(instruction_at(job, reloc)) ? 0 : KEEPS_GOT_LOADS;
  case PPC64_GOT16_LO_DS:
    return is_ld(instruction_at(job, reloc)) ? 0 : KEEPS_GOT_LOADS;
  case PPC64_GOT16_HI:
  case PPC64_GOT16_LO:
    return KEEPS_GOT_LOADS;
  default:
    return 0;
  }
}

// Besides addresses, a .toc may hold floating-point constants.
static bool is_for_one_word(const struct refine_job *job, const struct elf_reloc *reloc) {
  uint32_t instruction = instruction_at(job, reloc);
  switch (reloc->type) {
  case PPC64_TOC16_HA:
    return true;
  case PPC64_TOC16_DS:
  case PPC64_TOC16_LO_DS:
    return is_ld(instruction);
  case PPC64_TOC16:
  case PPC64_TOC16_LO:
    return opcode_of(instruction) == OPCODE_LFS || opcode_of(instruction) == OPCODE_LFD;
  default:
    return false;
  }
}

uint32_t ppc64_survey_toc(const struct refine_job *job, const struct elf_reloc *reloc) {
  return survey_access(job, reloc) |
         (refers_to_toc(job, reloc) && !is_for_one_word(job, reloc) ? NEEDS_WHOLE_TOC : 0);
}

static bool optimizes_toc(const struct options *options) {
  return options->relocs.relax &&
         !options_target_flag(options, "--no-toc-optimize", "--toc-optimize");
}

uint8_t ppc64_toc_action(const struct refine_job *job) {
  unsigned rewrites = (job->object_findings & KEEPS_UPPER_HALVES ? 0 : MAY_DROP_UPPER_HALF) |
                      (job->object_findings & KEEPS_TOC_LOADS ? 0 : MAY_SKIP_LOAD);
  return rewrites && optimizes_toc(job->options) ? TOC_ACCESS + rewrites : ACTION_DIRECT;
}

static void turn_load_into_sum(uint8_t *code) {
  uint32_t load = read_le32(code);
  write_le32(code, with_immediate(OPCODE_ADDI, result_register(load), base_register(load), 0));
}

void ppc64_rewrite_toc_access(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  unsigned rewrites = (job->actions[index] & ACTION_MASK) - TOC_ACCESS;
  uint8_t *code = job->bytes + reloc->offset;
  uint32_t type = reloc->type;
  uint64_t addr = apply_symbol_plus_addend(job, index);
  const struct elf_reloc *entry =
      rewrites & MAY_SKIP_LOAD ? job->file_table_entry(job, reloc) : NULL;
  if (entry && fits_two_halves(value_table_addr(&job->table, entry) - job->bases.got_addr)) {
    addr = value_table_addr(&job->table, entry);
    if (type != PPC64_TOC16_HA) {
      turn_load_into_sum(code);
      type = PPC64_TOC16_LO;
    }
    restate(job, reloc, reloc_retyped(*entry, type, reloc->offset, entry->addend));
  }
  if ((rewrites & MAY_DROP_UPPER_HALF) && fits_signed(addr - job->bases.got_addr, 16)) {
    if (type == PPC64_TOC16_HA) {
      write_le32(code, NOP);
      restate_as_none(job, reloc);
      return;
    }
    write_le32(code, (read_le32(code) & ~UINT32_C(0x001f0000)) | TOC_POINTER << 16);
  }
  ppc64_store(job, reloc, type, reloc->offset, addr);
}

// A load with only 16 bits stays, for the symbol is seldom that near.
static bool can_relax_got_load(const struct refine_job *job, const struct elf_reloc *reloc) {
  if (reloc->type == PPC64_GOT_PCREL34)
    return is_prefixed_from_pc(job->bytes + reloc->offset, PREFIX_NEW_OPCODE, OPCODE_PLD);
  return (reloc->type == PPC64_GOT16_HA || reloc->type == PPC64_GOT16_LO_DS) &&
         !(job->object_findings & KEEPS_GOT_LOADS) && optimizes_toc(job->options);
}

static bool marks_single_use(const struct elf_reloc *relocs, size_t count, size_t load_index) {
  const struct elf_reloc *load = &relocs[load_index];
  return load_index + 1 < count && load[1].type == PPC64_PCREL_OPT &&
         load[1].offset == load->offset;
}

// ACTION_DIRECT stores nothing for a marker, and tells the load before it to merge with its use.
void ppc64_refine_got_load(const struct refine_job *job, size_t index) {
  if (!can_relax_got_load(job, &job->relocs[index]))
    refine_unrelax(job, index);
  else if (marks_single_use(job->relocs, job->reloc_count, index) &&
           !options_target_flag(job->options, "--no-pcrel-optimize", "--pcrel-optimize"))
    job->actions[index + 1] = ACTION_DIRECT;
}

struct prefixed_form {
  uint32_t prefix; // Zero if there is no such form.
  unsigned opcode;
  uint32_t displacement_mask;
  bool stores_integer;
};

static struct prefixed_form prefixed_form_of(uint32_t access) {
  unsigned opcode = opcode_of(access), variant = access & 3;
  switch (opcode) {
  case 32: // lwz
  case 34: // lbz
  case 40: // lhz
  case 42: // lha
  case 48: // lfs
  case 50: // lfd
  case 52: // stfs
  case 54: // stfd
    return (struct prefixed_form){PREFIX_SAME_OPCODE, opcode, 0xffff, false};
  case 36: // stw
  case 38: // stb
  case 44: // sth
    return (struct prefixed_form){PREFIX_SAME_OPCODE, opcode, 0xffff, true};
  case OPCODE_LD: // To pld or plwa.
    return (struct prefixed_form){variant & 1 ? 0 : PREFIX_NEW_OPCODE, variant ? 41 : OPCODE_PLD,
                                  0xfffc, false};
  case OPCODE_STD: // To pstd.
    return (struct prefixed_form){variant ? 0 : PREFIX_NEW_OPCODE, 61, 0xfffc, true};
  case 57: // lxsd or lxssp
    return (struct prefixed_form){variant < 2 ? 0 : PREFIX_NEW_OPCODE, 40 + variant, 0xfffc, false};
  case 61:
    if (variant == 1) // lxv or stxv, whose register has a sixth bit.
      return (struct prefixed_form){PREFIX_NEW_OPCODE, (access & 4 ? 54 : 50) + (access >> 3 & 1),
                                    0xfff0, false};
    // stxsd or stxssp
    return (struct prefixed_form){variant ? PREFIX_NEW_OPCODE : 0, 44 + variant, 0xfffc, false};
  default:
    return (struct prefixed_form){0};
  }
}

// The marker's addend is the distance to the use. Returns false if that is not one that can move.
static bool merge_with_use(const struct apply_job *job, size_t index) {
  const struct elf_reloc *load = &job->relocs[index], *marker = load + 1;
  uint64_t use_offset = load->offset + (uint64_t)marker->addend;
  if (marker->addend < PREFIXED_SIZE || !range_fits(use_offset, INSTRUCTION_SIZE, job->size))
    return false;
  uint8_t *code = job->bytes + load->offset;
  uint32_t use = read_le32(job->bytes + use_offset);
  unsigned pointer = result_register(read_le32(code + INSTRUCTION_SIZE));
  struct prefixed_form form = prefixed_form_of(use);
  if (!form.prefix || base_register(use) != pointer ||
      (form.stores_integer && result_register(use) == pointer))
    return false;
  int64_t displacement = sign_extend(use & form.displacement_mask, 16);
  write_prefixed(code, form.prefix | PREFIX_FROM_PC, form.opcode, result_register(use), R0, 0);
  write_le32(job->bytes + use_offset, NOP);
  ppc64_store(job, load, PPC64_PCREL34, load->offset,
              apply_symbol_plus_addend(job, index) + (uint64_t)displacement);
  restate(job, load,
          reloc_retyped(*load, PPC64_PCREL34, load->offset, load->addend + displacement));
  restate_as_none(job, marker);
  return true;
}

void ppc64_rewrite_got_load(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint8_t *code = job->bytes + reloc->offset;
  uint32_t type = PPC64_TOC16_HA;
  if (reloc->type == PPC64_GOT_PCREL34) {
    if (marks_single_use(job->relocs, job->reloc_count, index) &&
        job->actions[index + 1] == ACTION_DIRECT && merge_with_use(job, index))
      return;
    write_prefixed(code, PREFIX_SAME_OPCODE | PREFIX_FROM_PC, OPCODE_ADDI,
                   result_register(read_le32(code + INSTRUCTION_SIZE)), R0, 0);
    type = PPC64_PCREL34;
  } else if (reloc->type == PPC64_GOT16_LO_DS) {
    turn_load_into_sum(code);
    type = PPC64_TOC16_LO;
  }
  ppc64_store(job, reloc, type, reloc->offset, apply_symbol_plus_addend(job, index));
  restate_as(job, reloc, type, reloc->offset);
}
