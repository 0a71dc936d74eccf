// 32-bit big-endian PowerPC, as its System V ABI describes it, with the Secure PLT.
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

#define TARGET_RELOCS "arch/ppc32/relocs.def"
#define TARGET_REFUSED "arch/ppc32/refused.def"
#define TARGET_RELOC_PREFIX "R_PPC_"
#define TARGET_ADDRESS_BITS 32
#define TARGET_WRITES_REL 0
#define TARGET_REWRITE ppc32_rewrite
#define TARGET_STORE ppc32_store
#define TARGET_BASE base_of_plt_reloc
#include "target/instantiate.h"

// Compilers take it that an object of this size, wherever it is defined, is small data.
static const char *common_section_name(const struct options *options UNUSED,
                                       const struct elf_symbol *symbol) {
  enum { SMALL_DATA_LIMIT = 8 };
  return symbol->section_index == SHN_COMMON && symbol->size <= SMALL_DATA_LIMIT ? ".scommon"
                                                                                 : NULL;
}

// Execution cannot run through a gap that holds part of an instruction, so that stays zero.
static void fill_code(uint8_t *bytes, size_t size) {
  if (size % INSTRUCTION_SIZE) {
    memset(bytes, 0, size);
    return;
  }
  for (size_t offset = 0; offset < size; offset += INSTRUCTION_SIZE)
    write_be32(bytes + offset, NOP);
}

static bool is_branch(const uint8_t *section UNUSED, const struct elf_reloc *reloc) {
  return reloc_types[reloc->type].subject == SUBJECT_CALL;
}

// Code reads the program counter by calling the next instruction. What it adds is not known.
static uint64_t find_address_from_pc(const uint8_t *section, uint64_t size, uint64_t offset) {
  for (offset = align_up(offset, 4); offset + 4 <= size; offset += 4) {
    uint32_t code = read_be32(section + offset);
    if (code == 0x429f0005 || code == 0x48000005) // bcl 20, 31, .+4 or bl .+4
      return offset;
  }
  return size;
}

const struct target ppc32_target = {
    .name = "PPC32",
    .emulations = (const char *const[]){"elf32ppclinux", "elf32ppc", NULL},
    .format_name = "elf32-powerpc",
    .architectures = (const char *const[]){"powerpc", "powerpc:*", "ppc", "rs6000*", NULL},
    .options = (const char *const[]){"--secure-plt", "--bss-plt", "--pic-veneer", NULL},
    .triple = "powerpc-linux-gnu",
    .machine = EM_PPC,
    .format = {.is_big_endian = true},
    .has_addends = true,
    .image_base = 0x10000000,
    .max_page_size = 0x10000,
    .common_page_size = 0x1000,
    .dynamic_linker = "/lib/ld.so.1",

    .relocs.types = reloc_types,
    .relocs.type_count = COUNT_OF(reloc_types),
    .relocs.refused_types = refused_types,
    .dynamic.word = R_PPC_ADDR32,
    .dynamic.relative = R_PPC_RELATIVE,
    .dynamic.irelative = R_PPC_IRELATIVE,
    .dynamic.copy = R_PPC_COPY,
    .dynamic.got_slot = R_PPC_GLOB_DAT,
    .dynamic.plt_slot = R_PPC_JMP_SLOT,
    .dynamic.tls_module = R_PPC_DTPMOD32,
    .dynamic.tls_dtp_offset = R_PPC_DTPREL32,
    .dynamic.tls_tp_offset = R_PPC_TPREL32,
    .tls = {.thread_pointer_bias = 0x7000, .block_bias = 0x8000},
    .relocs.survey_section = ppc32_survey_tls,
    .relocs.refine = ppc32_refine,
    .relocs.refines_all = true,
    .relocs.refusal =
        "calls into the GOT, as code for the old BSS PLT does; recompile with -msecure-plt, "
        "or link with -static and --bss-plt",
    .relocs.branches = &(const struct branch_abi){is_branch, find_address_from_pc},
    .relocs.apply = apply_relocs,
    .thunks = &ppc32_thunks,

    .got.symbol_section = SYNTHETIC_GOT,
    .got.reserved_count = 3,
    .got.reach_below = 0x8000,
    .got.code = ppc32_got_code,
    .got.tag = DT_PPC_GOT,
    .got.file_table_name = ".got2",
    .got.counts_from_file_table = counts_from_got2,
    .small_data.symbol = "_SDA_BASE_",
    .small_data.bias = 0x8000,
    .plt.shape = ppc32_plt_shape,
    .plt.write = ppc32_write_plt,

    .attributes.section_type = SHT_GNU_ATTRIBUTES,
    .sections.common_name = common_section_name,
    // The names that scripts for this ABI expect.
    .sections.synthetic_names[SYNTHETIC_PLT] = ".glink",
    .sections.synthetic_names[SYNTHETIC_PLT_STUBS] = ".glink",
    .sections.synthetic_names[SYNTHETIC_IFUNC_PLT] = ".glink",
    .sections.synthetic_names[SYNTHETIC_PLT_SLOTS] = ".plt",
    .sections.synthetic_names[SYNTHETIC_IFUNC_SLOTS] = ".iplt",
    .sections.synthetic_names[SYNTHETIC_ATTRIBUTES] = ".gnu.attributes",
    .sections.fill_code = fill_code,
    .script.after_rodata = "  .sdata2 : { *(.sdata2 .sdata2.* .gnu.linkonce.s2.*) }\n"
                           "  .sbss2 : { *(.sbss2 .sbss2.* .gnu.linkonce.sb2.*) }\n",
    .script.in_relro = "  .got2 : { *(.got2) }\n",
    .script.after_data = "  .sdata : { *(.sdata .sdata.* .gnu.linkonce.s.*) }\n",
    // The copies of libraries' variables come next, and so are within reach too.
    .script.before_bss = "  .sbss : {\n"
                         "    PROVIDE(__sbss_start = .); PROVIDE(___sbss_start = .);\n"
                         "    *(.sbss .sbss.* .gnu.linkonce.sb.*) *(.scommon)\n"
                         "    PROVIDE(__sbss_end = .); PROVIDE(___sbss_end = .);\n"
                         "  }\n",

    .attributes.merge = ppc32_merge_attributes,
};
