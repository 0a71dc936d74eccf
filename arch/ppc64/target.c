// 64-bit little-endian PowerPC, as the OpenPOWER "64-Bit ELF V2 ABI Specification" describes it.
#include "arch/ppc/conventions.h"
#include "arch/ppc64/fields.h"
#include "arch/ppc64/internal.h"

#define TARGET_RELOCS "arch/ppc64/relocs.def"
#define TARGET_REFUSED "arch/ppc64/refused.def"
#define TARGET_RELOC_PREFIX "R_PPC64_"
#define TARGET_ADDRESS_BITS 64
#define TARGET_WRITES_REL 0
#define TARGET_REWRITE ppc64_rewrite
#define TARGET_REWRITES_PLT
#define TARGET_STORE ppc64_store
#include "target/instantiate.h"

enum { ABI_UNSTATED = 0, ABI_ELFV1 = 1, ABI_ELFV2 = 2 }; // In e_flags.

static const char *refuse_flags(uint32_t flags) {
  if (flags == ABI_UNSTATED || flags == ABI_ELFV2)
    return NULL;
  return flags == ABI_ELFV1
             ? "is for the ELFv1 ABI of 64-bit PowerPC, which skald does not support; rebuild it "
               "with -mabi=elfv2"
             : "has e_flags that the ELFv2 ABI does not define; rebuild it with -mabi=elfv2";
}

static void merge_attributes(const struct env *env, const struct object_attributes *objects,
                             size_t count, struct output_attributes *output) {
  output->flags = ABI_ELFV2;
  output->section = ppc_merge_conventions(env, objects, count);
  output->features = 0;
  for (size_t i = 0; i < count; i++)
    output->features |= objects[i].findings;
  if (!ppc64_allows_power10_stubs(env->options))
    output->features &= ~HAS_POWER10_CALLS;
}

// The slots of a module's block serve all of its variables.
static bool puts_addend_in_slot(const struct elf_reloc *reloc) {
  return reloc_types[reloc->type].subject != SUBJECT_GOT_TLS_MODULE;
}

// Execution cannot run through a gap that holds part of an instruction, so that stays zero.
static void fill_code(uint8_t *bytes, size_t size) {
  memset(bytes, 0, size);
  for (size_t offset = 0; size % INSTRUCTION_SIZE == 0 && offset < size; offset += INSTRUCTION_SIZE)
    write_le32(bytes + offset, NOP);
}

static bool is_branch(const uint8_t *section UNUSED, const struct elf_reloc *reloc) {
  const struct reloc_type *row = &reloc_types[reloc->type];
  return row->subject == SUBJECT_CALL || row->subject == SUBJECT_PLT_SLOT ||
         row->subject == SUBJECT_NONE;
}

// Code reads the program counter by calling the next instruction, with addpcis or with a prefix.
static uint64_t find_address_from_pc(const uint8_t *section, uint64_t size, uint64_t offset) {
  for (offset = align_up(offset, 4); offset + 4 <= size; offset += 4) {
    uint32_t code = read_le32(section + offset);
    if (code == 0x429f0005 || code == 0x48000005 || (code & 0xfc00003e) == 0x4c000004 ||
        (opcode_of(code) == OPCODE_PREFIX && (code & PREFIX_FROM_PC)))
      return offset;
  }
  return size;
}

const struct target ppc64le_target = {
    .name = "PPC64LE",
    .emulations = (const char *const[]){"elf64lppc", NULL},
    .format_name = "elf64-powerpcle",
    .architectures = (const char *const[]){"powerpc:common64", "powerpc64le", "ppc64le", NULL},
    .options = (const char *const[]){"--toc-optimize", "--pcrel-optimize", "--power10-stubs",
                                     "--save-restore-funcs", "--pic-veneer", NULL},
    .refused_variants =
        (const struct refused_variant[]){{"big-endian 64-bit PowerPC (ELFv1 or ELFv2)",
                                          "elf64ppc",
                                          {.is_64_bit = true, .is_big_endian = true}},
                                         {0}},
    .triple = "powerpc64le-linux-gnu",
    .machine = EM_PPC64,
    .format = {.is_64_bit = true},
    .has_addends = true,
    .image_base = 0x10000000,
    .max_page_size = 0x10000,
    .common_page_size = 0x1000,
    .dynamic_linker = "/lib64/ld64.so.2",

    .relocs.types = reloc_types,
    .relocs.type_count = COUNT_OF(reloc_types),
    .relocs.refused_types = refused_types,
    .relocs.survey_section = ppc64_survey,
    .relocs.refine = ppc64_refine,
    .relocs.refines_all = true,
    .relocs.refusal = "has no nop after it, in which to restore the TOC pointer; recompile with "
                      "-fPIC, or add the nop",
    .relocs.misfit = "is on a vector access that needs a multiple of 16, or on a call with no room "
                     "for its thunk; align the data, or put the call in a plain section of code",
    .relocs.branches = &(const struct branch_abi){is_branch, find_address_from_pc},
    .relocs.apply = apply_relocs,
    .dynamic.word = R_PPC64_ADDR64,
    .dynamic.relative = R_PPC64_RELATIVE,
    .dynamic.irelative = R_PPC64_IRELATIVE,
    .dynamic.copy = R_PPC64_COPY,
    .dynamic.got_slot = R_PPC64_GLOB_DAT,
    .dynamic.plt_slot = R_PPC64_JMP_SLOT,
    .dynamic.tls_module = R_PPC64_DTPMOD64,
    .dynamic.tls_dtp_offset = R_PPC64_DTPREL64,
    .dynamic.tls_tp_offset = R_PPC64_TPREL64,
    .tls = {.thread_pointer_bias = 0x7000, .block_bias = 0x8000},
    .thunks = &ppc64_thunks,
    .routines = &ppc64_routines,

    .got.symbol_section = SYNTHETIC_GOT,
    .got.reserved_count = 1,
    .got.base_symbol = ".TOC.",
    .got.bias = 0x8000,
    // GCC lets accesses to one aligned variable share an upper half, trusting in this.
    .got.alignment = 256,
    .got.puts_addend_in_slot = puts_addend_in_slot,
    .got.file_table_name = ".toc",
    .got.short_reach_finding = HAS_SMALL_MODEL,
    .got.whole_table_finding = NEEDS_WHOLE_TOC,
    .plt.shape = ppc64_plt_shape,
    .plt.write = ppc64_write_plt,
    .plt.reach = 0x7fff0000, // Less than 2 GiB by the bias of the TOC and the sign of a lower half.

    .attributes.section_type = SHT_GNU_ATTRIBUTES,
    .attributes.refuse_flags = refuse_flags,
    .attributes.merge = merge_attributes,
    // The names that scripts for this ABI expect.
    .sections.synthetic_names[SYNTHETIC_PLT] = ".glink",
    .sections.synthetic_names[SYNTHETIC_PLT_STUBS] = ".glink",
    .sections.synthetic_names[SYNTHETIC_IFUNC_PLT] = ".glink",
    .sections.synthetic_names[SYNTHETIC_ROUTINES] = ".sfpr",
    .sections.synthetic_names[SYNTHETIC_PLT_SLOTS] = ".plt",
    .sections.synthetic_names[SYNTHETIC_IFUNC_SLOTS] = ".iplt",
    .sections.synthetic_names[SYNTHETIC_ATTRIBUTES] = ".gnu.attributes",
    .sections.fill_code = fill_code,
    .script.in_relro = "  .toc1 : { *(.toc1) }\n",
    .script.in_got = "*(.toc) ",
};
