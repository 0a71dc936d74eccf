// Little-endian AArch64 with 64-bit pointers, as Arm's ELF and System V ABIs describe it.
#include "arch/aarch64/fields.h"
#include "arch/aarch64/internal.h"

#define TARGET_RELOCS "arch/aarch64/relocs.def"
#define TARGET_REFUSED "arch/aarch64/refused.def"
#define TARGET_RELOC_PREFIX "R_AARCH64_"
#define TARGET_ADDRESS_BITS 64
#define TARGET_WRITES_REL 0
#define TARGET_REWRITE aarch64_rewrite
#define TARGET_STORE aarch64_store
#include "target/instantiate.h"

static void apply(const struct apply_job *job) {
  apply_relocs(job);
  if (job->actions && job->bases.relaxes && !job->bases.makes_gnu_image)
    aarch64_shorten_addresses(job);
}

// The ABI's GDAT(S + A), and likewise for TLS. GOTPCREL32 is the exception.
static bool puts_addend_in_slot(const struct elf_reloc *reloc) {
  return reloc->type != AARCH64_GOTPCREL32;
}

// Code may run on into the padding, as the parts of .init do. The padding ends on an instruction.
static void fill_code(uint8_t *bytes, size_t size) {
  memset(bytes, 0, size % INSTRUCTION_SIZE);
  for (size_t offset = size % INSTRUCTION_SIZE; offset < size; offset += INSTRUCTION_SIZE)
    write_le32(bytes + offset, CODE_NOP);
}

// From the Memtag ABI extension to ELF.
static const struct memtag_abi memtag = {
    .granule_size = 16,
    .list_type = SHT_LOPROC + 7,
    .table_type = SHT_LOPROC + 8,
    .mode_tag = DT_LOPROC + 9,
    .heap_tag = DT_LOPROC + 11,
    .stack_tag = DT_LOPROC + 12,
    .table_tag = DT_LOPROC + 13,
    .table_size_tag = DT_LOPROC + 15,
};

// From the PAuth ABI extension to ELF. A slot is signed with its own address (bit 63), and with the
// key IA if it leads to code, or else DA (2 in bits 61 and 60).
static const struct signing_abi signing = {
    .word = AARCH64_AUTH_ABS64,
    .relative = 1041,
    .got_slot = 1042,
    .tls_descriptor = 1043,
    .irelative = 1044,
    .code_slot_schema = UINT64_C(1) << 63,
    .data_slot_schema = UINT64_C(1) << 63 | UINT64_C(2) << 60,
    .address_flag = UINT64_C(1) << 63,
    .relr_type = SHT_LOPROC + 4,
    .relr_size_tag = DT_LOPROC + 17,
    .relr_tag = DT_LOPROC + 18,
    .relr_entry_size_tag = DT_LOPROC + 19,
};

static bool is_load(const uint8_t *section UNUSED, const struct elf_reloc *reloc) {
  switch (reloc->type) {
  case AARCH64_LD_PREL_LO19:
  case AARCH64_LDST8_ABS_LO12_NC:
  case AARCH64_LDST16_ABS_LO12_NC:
  case AARCH64_LDST32_ABS_LO12_NC:
  case AARCH64_LDST64_ABS_LO12_NC:
  case AARCH64_LDST128_ABS_LO12_NC:
    return true;
  default:
    return false;
  }
}

static bool is_branch(const uint8_t *section UNUSED, const struct elf_reloc *reloc) {
  return reloc_types[reloc->type].subject == SUBJECT_CALL && reloc->type != AARCH64_PLT32;
}

// adr. An adrp depends on where its section lies in a page, and so always has a relocation.
static uint64_t find_address_from_pc(const uint8_t *section, uint64_t size, uint64_t offset) {
  for (offset = align_up(offset, INSTRUCTION_SIZE); offset + INSTRUCTION_SIZE <= size;
       offset += INSTRUCTION_SIZE)
    if ((read_le32(section + offset) & 0x9f000000) == CODE_ADR)
      return offset;
  return size;
}

static const struct gnu_placeholder gnu_placeholders[] = {
    {".iplt", SHT_NULL, SHF_ALLOC | SHF_EXECINSTR, 4, false},
    {".rela.iplt", SHT_RELA, SHF_ALLOC, 3, false},
    {".igot.plt", SHT_NULL, SHF_ALLOC | SHF_WRITE, 3, false},
    {0},
};

const struct target aarch64_target = {
    .name = "AArch64",
    .emulations = (const char *const[]){"aarch64linux", "aarch64elf", NULL},
    .format_name = "elf64-littleaarch64",
    .architectures = (const char *const[]){"aarch64", "aarch64:*", "arm64", "cortex-*", NULL},
    .options = (const char *const[]){"*-fix-cortex-a53-*", "-z *bti*", "-z gcs*", "-z pauth-report",
                                     "-z pac-plt", "*-android-memtag-*", "-z execute-only-report",
                                     "--pic-veneer", "*-size-warning", NULL},
    .triple = "aarch64-linux-gnu",
    .machine = EM_AARCH64,
    .format = {.is_64_bit = true},
    .has_addends = true,
    .image_base = 0x400000,
    .max_page_size = 0x10000,
    .common_page_size = 0x1000,
    .dynamic_linker = "/lib/ld-linux-aarch64.so.1",
    .sections.pure_code_flag = 0x20000000, // SHF_AARCH64_PURECODE

    .relocs.types = reloc_types,
    .relocs.type_count = COUNT_OF(reloc_types),
    .relocs.refused_types = refused_types,
    .dynamic.word = R_AARCH64_ABS64,
    .dynamic.relative = R_AARCH64_RELATIVE,
    .dynamic.irelative = R_AARCH64_IRELATIVE,
    .dynamic.copy = R_AARCH64_COPY,
    .dynamic.got_slot = R_AARCH64_GLOB_DAT,
    .dynamic.plt_slot = R_AARCH64_JUMP_SLOT,
    .dynamic.tls_module = R_AARCH64_TLS_DTPMOD,
    .dynamic.tls_dtp_offset = R_AARCH64_TLS_DTPREL,
    .dynamic.tls_tp_offset = R_AARCH64_TLS_TPREL,
    .dynamic.tls_descriptor = R_AARCH64_TLSDESC,
    .tls = {.control_block_size = 16, .keeps_weak_descriptors = true},
    .relocs.puts_null_at_place = true,
    .relocs.refine = aarch64_refine,
    .relocs.refines_all = true,
    .relocs.is_load = is_load,
    .relocs.refusal = "needs a symbol that is absolute or undefined; define it as a number",
    .relocs.branches = &(const struct branch_abi){is_branch, find_address_from_pc},
    .relocs.apply = apply,
    .memtag = &memtag,
    .signing = &signing,
    .thunks = &aarch64_thunks,
    .errata = {&aarch64_erratum_843419, &aarch64_erratum_835769},

    .got.symbol_section = SYNTHETIC_GOT,
    .got.reserved_count = 1,
    .got.has_gnu_image = true,
    .got.puts_addend_in_slot = puts_addend_in_slot,
    .plt.variant_call_flag = STO_AARCH64_VARIANT_PCS,
    .plt.variant_call_tag = DT_AARCH64_VARIANT_PCS,
    .plt.shape = aarch64_plt_shape,
    .plt.write = aarch64_write_plt,
    .plt.reach = (UINT64_C(1) << 32) - 0x1000, // adrp, which counts whole pages.

    .attributes.section_type = SHT_LOPROC + 3, // SHT_AARCH64_ATTRIBUTES
    .sections.synthetic_names[SYNTHETIC_ATTRIBUTES] = ".ARM.attributes",
    .sections.gnu_placeholders = gnu_placeholders,
    .sections.fill_code = fill_code,
    .sections.has_zero_gaps = true,

    .attributes.features_property = GNU_PROPERTY_AARCH64_FEATURE_1_AND,
    .attributes.opaque_property = 0xc0000001, // GNU_PROPERTY_AARCH64_FEATURE_PAUTH
    .attributes.merge = aarch64_merge_attributes,
};
