// What the descriptions of RV32 and RV64 have in common. Each includes this after it has defined
// TARGET_ADDRESS_BITS, and so gets relocation loops of its own.
#pragma once

#include "arch/riscv/fields.h"
#include "arch/riscv/internal.h"

enum { WORD_SIZE = TARGET_ADDRESS_BITS / 8 };

static ALWAYS_INLINE uint64_t adapt_subject(struct reloc_place place, const struct elf_reloc *reloc,
                                            uint32_t type, uint64_t subject) {
  if (type != RISCV_PCREL_HI20 ||
      !needs_absolute_form(place.job, WORD_SIZE, place_addr(place), subject))
    return subject;
  write_le32(place.bytes, code_as_lui(read_le32(place.bytes)));
  restate_as(place.job, reloc, RISCV_HI20, reloc->offset);
  return subject + place_addr(place); // The row subtracts the place again.
}

#define TARGET_RELOCS "arch/riscv/relocs.def"
#define TARGET_REFUSED "arch/riscv/refused.def"
#define TARGET_RELOC_PREFIX "R_RISCV_"
#define TARGET_WRITES_REL 0
#define TARGET_REWRITE(job, index) riscv_rewrite(job, index, TARGET_STORE)
#define TARGET_ADAPT adapt_subject
#include "target/instantiate.h"

enum { DYNAMIC_TLSDESC = 12 };

static void apply(const struct apply_job *job) {
  apply_relocs(job);
  riscv_apply_pairs(job, WORD_SIZE);
}

// Code may run on into the padding. Only compressed code can leave room for half an instruction.
static void fill_code(uint8_t *bytes, size_t size) {
  size_t offset = size % COMPRESSED_SIZE;
  memset(bytes, 0, offset);
  for (; size - offset >= INSTRUCTION_SIZE; offset += INSTRUCTION_SIZE)
    write_le32(bytes + offset, CODE_NOP);
  if (offset < size)
    write_le16(bytes + offset, CODE_C_NOP);
}

static bool is_load(const uint8_t *section, const struct elf_reloc *reloc) {
  uint32_t opcode = code_opcode(section[reloc->offset]);
  return reloc->type == RISCV_LO12_I &&
         (opcode == code_opcode(CODE_LD) || opcode == CODE_FLOAT_LOAD);
}

static bool is_branch(const uint8_t *section UNUSED, const struct elf_reloc *reloc) {
  return reloc_types[reloc->type].subject == SUBJECT_CALL && reloc->type != RISCV_PLT32;
}

// auipc, but for the landing pad, which has no result.
static uint64_t find_address_from_pc(const uint8_t *section, uint64_t size, uint64_t offset) {
  enum { OPCODE_AND_RESULT = 0xfff };
  for (offset = align_up(offset, 2); offset + sizeof(uint32_t) <= size; offset += 2) {
    uint32_t code = read_le32(section + offset);
    if (code_opcode(code) == CODE_AUIPC && (code & OPCODE_AND_RESULT) != CODE_LPAD)
      return offset;
  }
  return size;
}

static void find_sites(const struct shrink_job *job, shrink_site_vec *sites) {
  riscv_find_sites(job, WORD_SIZE, sites);
}

static bool needs_code(uint32_t type) {
  return type == RISCV_RELAX || type == RISCV_PCREL_LO12_I || type == RISCV_PCREL_LO12_S;
}

static const struct shrink_abi shrink_abi = {
    .find_sites = find_sites,
    .sweep = riscv_sweep,
    .needs_code = needs_code,
    .marker_type = RISCV_RELAX,
    .padding_type = RISCV_ALIGN,
    .step_log2 = 1,
};

static void write_plt(const struct plt_job *job) {
  riscv_write_plt(job, WORD_SIZE);
}

// clang-format off
#define RISCV_SHARED_FIELDS \
  .options = (const char *const[]){"*-relax-gp", NULL}, \
  .format = {.is_64_bit = WORD_SIZE == 8}, \
  .machine = EM_RISCV, \
  .has_addends = true, \
  .image_base = 0x10000, \
  .max_page_size = 0x1000, \
  .common_page_size = 0x1000, \
  .relocs.types = reloc_types, \
  .relocs.type_count = COUNT_OF(reloc_types), \
  .relocs.refused_types = refused_types, \
  .dynamic.relative = R_RISCV_RELATIVE, \
  .dynamic.irelative = R_RISCV_IRELATIVE, \
  .dynamic.copy = R_RISCV_COPY, \
  .dynamic.plt_slot = R_RISCV_JUMP_SLOT, \
  .dynamic.tls_descriptor = DYNAMIC_TLSDESC, \
  .tls = {.block_bias = 0x800}, \
  .relocs.puts_null_at_place = true, \
  .relocs.refine = riscv_refine, \
  .relocs.refines_all = true, \
  .relocs.is_load = is_load, \
  .relocs.refusal = SHRINK_REFUSAL, \
  .relocs.branches = &(const struct branch_abi){is_branch, find_address_from_pc}, \
  .relocs.apply = apply, \
  .relocs.pairs_distant_relocs = true, \
  .shrink = &shrink_abi, \
  .got.symbol_section = SYNTHETIC_GOT, \
  .got.reserved_count = 1, \
  .got.has_gnu_image = true, \
  .got.has_null_tls_relocs = true, \
  .small_data.symbol = "__global_pointer$", \
  .small_data.bias = 0x800, \
  .small_data.is_optional = true, \
  .plt.shape = riscv_plt_shape, \
  .plt.write = write_plt, \
  .plt.variant_call_flag = STO_RISCV_VARIANT_CC, \
  .plt.variant_call_tag = DT_RISCV_VARIANT_CC, \
  .attributes.section_type = SHT_RISCV_ATTRIBUTES, \
  .sections.synthetic_names[SYNTHETIC_ATTRIBUTES] = ".riscv.attributes", \
  .sections.fill_code = fill_code, \
  .sections.has_zero_gaps = true, \
  .script.after_rodata = "  .srodata : { *(.srodata .srodata.*) }\n", \
  .script.after_data = "  .sdata : { *(.sdata .sdata.* .gnu.linkonce.s.*) }\n" \
                       "  PROVIDE(__DATA_BEGIN__ = ADDR(.data));\n" \
                       "  PROVIDE(__SDATA_BEGIN__ = ADDR(.sdata));\n", \
  .script.after_bss = "  . = .;\n  PROVIDE(__BSS_END__ = .);\n", \
  .script.before_bss = "  .sbss : { *(.sbss .sbss.* .gnu.linkonce.sb.*) }\n", \
  .sections.segments = \
      (const struct section_segment[]){{SHT_RISCV_ATTRIBUTES, PT_RISCV_ATTRIBUTES}, {0}}, \
  .attributes.features_property = PROPERTY_FEATURES, \
  .attributes.merge = riscv_merge_attributes
// clang-format on
