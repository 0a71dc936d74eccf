// 32-bit PowerPC, as its System V and embedded ABIs describe it, with the Secure PLT. One file for
// each byte order includes this, after it has defined IS_BIG_ENDIAN and TARGET_STORE.
#pragma once

#include "arch/ppc32/fields.h"
#include "arch/ppc32/internal.h"

// The addend of a call through the PLT tells what r30 holds. Code from -fpic keeps the GOT's
// address there and has a small one. Code from -fPIC points r30 that far into its file's .got2.
static bool counts_from_got2(const struct elf_reloc *reloc) {
  enum { LEAST_GOT2_ADDEND = 0x8000 };
  bool is_through_plt = reloc->type == PPC32_PLTREL24 || reloc->type == PPC32_PLTSEQ ||
                        reloc->type == PPC32_PLTCALL ||
                        (reloc->type >= PPC32_PLT16_LO && reloc->type <= PPC32_PLT16_HA);
  return is_through_plt && reloc->addend >= LEAST_GOT2_ADDEND;
}

// A PLT relocation's addend only describes r30, so the base takes it off again.
static ALWAYS_INLINE uint64_t base_of_plt_reloc(struct reloc_place place,
                                                const struct elf_reloc *reloc) {
  const struct apply_job *job = place.job;
  uint64_t addend = (uint64_t)reloc->addend;
  if (reloc->type == PPC32_PLTREL24)
    return addend + place_addr(place);
  if (!job->bases.is_pic)
    return addend;
  if (!counts_from_got2(reloc))
    return addend + job->bases.got_addr;
  if (!job->file_table_addr)
    job->report(job, reloc, FAULT_INSTRUCTION, addend);
  return addend + (job->file_table_addr + addend);
}

static ALWAYS_INLINE uint64_t base_of_reloc(struct reloc_place place,
                                            const struct elf_reloc *reloc) {
  return reloc->type <= PPC32_PLT16_HA ? base_of_plt_reloc(place, reloc)
                                       : ppc32_small_area(place.job, reloc).base_addr;
}

// The upper half of BIT_FLD's addend is the field's first bit, counted from the top of the word,
// and the lower half is its length. Returns the word with the symbol's signed value there.
static uint64_t insert_bit_field(struct reloc_place place, const struct elf_reloc *reloc,
                                 uint64_t subject) {
  uint32_t word = elf_read32(FORMAT, place.bytes);
  unsigned first = bits_of(reloc->addend, 31, 16), length = bits_of(reloc->addend, 15, 0);
  uint64_t value = (uint64_t)sign_extend(subject - (uint64_t)reloc->addend, 32);
  if (!length || first + length > 32 || !fits_signed(value, length)) {
    place.job->report(place.job, reloc, FAULT_NO_ROOM, value);
    return word;
  }
  unsigned shift = 32 - first - length;
  uint64_t mask = ((UINT64_C(1) << length) - 1) << shift;
  return (word & ~mask) | (value << shift & mask);
}

// `subject` is S + A.
static ALWAYS_INLINE uint64_t adapt_subject(struct reloc_place place, const struct elf_reloc *reloc,
                                            uint32_t type, uint64_t subject) {
  const struct apply_job *job = place.job;
  uint64_t negated = (uint64_t)sign_extend(2 * (uint64_t)reloc->addend - subject, 32); // A - S
  switch (type) {
  case PPC32_EMB_NADDR16:
    if (!reloc_range_holds((struct reloc_range)RANGE_EITHER(16), negated))
      job->report(job, reloc, FAULT_NO_ROOM, negated);
    return negated;
  case PPC32_EMB_NADDR32:
  case PPC32_EMB_NADDR16_LO ... PPC32_EMB_NADDR16_HA:
    return negated;
  case PPC32_EMB_RELST_LO ... PPC32_EMB_RELST_HA:
    return job->symbol_section_addr(job, reloc) + (uint64_t)reloc->addend;
  case PPC32_EMB_BIT_FLD:
    return insert_bit_field(place, reloc, subject);
  case PPC32_EMB_SDA21:
  case PPC32_VLE_SDA21:
  case PPC32_VLE_SDA21_LO:
    ppc32_choose_base_register(job, reloc, subject);
    return subject;
  default:
    return subject;
  }
}

#define TARGET_RELOCS "arch/ppc32/relocs.def"
#define TARGET_REFUSED "arch/ppc32/refused.def"
#define TARGET_RELOC_PREFIX "R_PPC_"
#define TARGET_ADDRESS_BITS 32
#define TARGET_WRITES_REL 0
#define TARGET_REWRITE ppc32_rewrite
#define TARGET_BASE base_of_reloc
#define TARGET_ADAPT adapt_subject
#include "target/instantiate.h"

// Code from before the Secure PLT learns where the GOT is by calling the word before it: a blrl.
#define BLRL (IS_BIG_ENDIAN ? STR("\x4e\x80\x00\x21") : STR("\x21\x00\x80\x4e"))

static struct str got_code(const struct options *options) {
  return ppc32_wants_old_got(options) ? BLRL : STR("");
}

static struct str gnu_got_code(const struct options *options, const uint32_t *findings,
                               size_t count) {
  return ppc32_gnu_wants_old_got(options, findings, count) ? BLRL : STR("");
}

static void apply(const struct apply_job *job) {
  apply_relocs(job);
  if (job->actions && job->bases.makes_gnu_image)
    ppc32_shorten_tp_offsets(job);
}

// Execution cannot run through a gap that holds part of an instruction, so that stays zero.
static void fill_code(uint8_t *bytes, size_t size) {
  if (size % INSTRUCTION_SIZE) {
    memset(bytes, 0, size);
    return;
  }
  for (size_t offset = 0; offset < size; offset += INSTRUCTION_SIZE)
    elf_write32(FORMAT, bytes + offset, NOP);
}

static bool is_branch(const uint8_t *section UNUSED, const struct elf_reloc *reloc) {
  return reloc_types[reloc->type].subject == SUBJECT_CALL && reloc->type != PPC32_PLTREL32;
}

// Code reads the program counter by calling the next instruction. What it adds is not known.
static uint64_t find_address_from_pc(const uint8_t *section, uint64_t size, uint64_t offset) {
  for (offset = align_up(offset, 4); offset + 4 <= size; offset += 4) {
    uint32_t code = elf_read32(FORMAT, section + offset);
    if (code == 0x429f0005 || code == 0x48000005) // bcl 20, 31, .+4 or bl .+4
      return offset;
  }
  return size;
}

// The synthetic sections have the names that scripts for this ABI expect.
// clang-format off
#define PPC32_COMMON_FIELDS \
  .architectures = (const char *const[]){"powerpc", "powerpcle", "powerpc:*", "ppc", "rs6000*", NULL}, \
  .options = (const char *const[]){"--secure-plt", "--bss-plt", "--pic-veneer", NULL}, \
  .machine = EM_PPC, \
  .format = {.is_big_endian = IS_BIG_ENDIAN}, \
  .has_addends = true, \
  .image_base = 0x10000000, \
  .max_page_size = 0x10000, \
  .common_page_size = 0x1000, \
  .dynamic_linker = "/lib/ld.so.1", \
  .relocs.types = reloc_types, \
  .relocs.type_count = COUNT_OF(reloc_types), \
  .relocs.refused_types = refused_types, \
  .dynamic.word = R_PPC_ADDR32, \
  .dynamic.relative = R_PPC_RELATIVE, \
  .dynamic.irelative = R_PPC_IRELATIVE, \
  .dynamic.copy = R_PPC_COPY, \
  .dynamic.got_slot = R_PPC_GLOB_DAT, \
  .dynamic.plt_slot = R_PPC_JMP_SLOT, \
  .dynamic.tls_module = R_PPC_DTPMOD32, \
  .dynamic.tls_dtp_offset = R_PPC_DTPREL32, \
  .dynamic.tls_tp_offset = R_PPC_TPREL32, \
  .tls = {.thread_pointer_bias = 0x7000, .block_bias = 0x8000}, \
  .relocs.survey_section = ppc32_survey, \
  .relocs.refine = ppc32_refine, \
  .relocs.refines_all = true, \
  .relocs.refusal = \
      "calls into the GOT, as code for the old BSS PLT does; recompile with -msecure-plt, " \
      "or link with -static and --bss-plt", \
  .relocs.branches = &(const struct branch_abi){is_branch, find_address_from_pc}, \
  .relocs.apply = apply, \
  .got.symbol_section = SYNTHETIC_GOT, \
  .got.reserved_count = 3, \
  .got.reach_below = 0x8000, \
  .got.code = got_code, \
  .got.has_gnu_image = true, \
  .got.gnu_code = gnu_got_code, \
  .got.tag = DT_PPC_GOT, \
  .got.file_table_name = ".got2", \
  .got.counts_from_file_table = counts_from_got2, \
  .small_data.symbol = "_SDA_BASE_", \
  .small_data.bias = 0x8000, \
  .small_data.constants_symbol = "_SDA2_BASE_", \
  .small_data.constant_slot_type = PPC32_EMB_SDA2I16, \
  .plt.shape = ppc32_plt_shape, \
  .plt.write = ppc32_write_plt, \
  .attributes.section_type = SHT_GNU_ATTRIBUTES, \
  .sections.common_name = ppc32_common_section_name, \
  .sections.synthetic_names[SYNTHETIC_PLT] = ".glink", \
  .sections.synthetic_names[SYNTHETIC_PLT_STUBS] = ".glink", \
  .sections.synthetic_names[SYNTHETIC_IFUNC_PLT] = ".glink", \
  .sections.synthetic_names[SYNTHETIC_PLT_SLOTS] = ".plt", \
  .sections.synthetic_names[SYNTHETIC_IFUNC_SLOTS] = ".iplt", \
  .sections.synthetic_names[SYNTHETIC_ATTRIBUTES] = ".gnu.attributes", \
  .sections.encoding_flag = SHF_VLE, \
  .sections.fill_code = fill_code, \
  .script.in_relro = "  .got2 : { *(.got2) }\n", \
  .script.after_rodata = ppc32_small_constants_script, \
  .script.after_data = ppc32_small_data_script, \
  .script.before_bss = ppc32_small_zeros_script, \
  .attributes.merge = ppc32_merge_attributes
// clang-format on
