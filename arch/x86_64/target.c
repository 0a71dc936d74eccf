// The description of x86-64, and its relocation loops.
#include "arch/x86_64/target.h"

#include "arch/x86/code.h"
#include "arch/x86/plt.h"
#include "arch/x86/properties.h"
#include "arch/x86/split_stack.h"
#include "arch/x86_64/internal.h"

#define TARGET_RELOCS "arch/x86_64/relocs.def"
#define TARGET_RELOC_PREFIX "R_X86_64_"
#define TARGET_ADDRESS_BITS 64
#define TARGET_WRITES_REL 0
#define TARGET_REWRITE x86_64_rewrite
#define TARGET_READS_REL
#include "target/instantiate.h"

enum { LARGE_COMMON_INDEX = 0xff02, LARGE_SECTION_FLAG = 0x10000000 };

void x86_64_store(const struct apply_job *job, const struct elf_reloc *reloc,
                  enum x86_64_reloc type, uint64_t offset, uint64_t subject) {
  store_as(job, reloc, type, offset, subject);
}

static const char *common_section_name(const struct options *options,
                                       const struct elf_symbol *symbol) {
  (void)options;
  return symbol->section_index == LARGE_COMMON_INDEX ? "LARGE_COMMON" : NULL;
}

const struct target x86_64_target = {
    .name = "x86-64",
    .emulations = (const char *const[]){"elf_x86_64", NULL},
    .format_name = "elf64-x86-64",
    .architectures = (const char *const[]){"i386:x86-64", "i386:x86-64:*", "x86[-_]64", NULL},
    .triple = "x86_64-linux-gnu",
    .machine = EM_X86_64,
    .format = {.is_64_bit = true},
    .has_addends = true,
    .image_base = 0x400000,
    .max_page_size = 0x1000,
    .common_page_size = 0x1000,
    .dynamic_linker = "/lib64/ld-linux-x86-64.so.2",

    .reloc_types = reloc_types,
    .reloc_type_count = COUNT_OF(reloc_types),
    .dynamic =
        {
            .word = R_X86_64_64,
            .relative = R_X86_64_RELATIVE,
            .irelative = R_X86_64_IRELATIVE,
            .copy = R_X86_64_COPY,
            .got_slot = R_X86_64_GLOB_DAT,
            .plt_slot = R_X86_64_JUMP_SLOT,
            .tls_module = R_X86_64_DTPMOD64,
            .tls_dtp_offset = R_X86_64_DTPOFF64,
            .tls_tp_offset = R_X86_64_TPOFF64,
            .tls_descriptor = R_X86_64_TLSDESC,
        },
    .tls = {.is_below_thread_pointer = true, .descriptor_version = "GLIBC_ABI_GNU2_TLS"},
    .puts_null_at_place = true,
    .got_loads = {X86_64_GOTPCREL, X86_64_GOTPCRELX},
    .refine = x86_64_refine,
    .is_load = x86_64_is_load,
    .apply = apply_relocs,
    .read_addends = read_addends,
    .split_stack = &x86_64_split_stack,

    .got_symbol_section = SYNTHETIC_PLT_SLOTS,
    .plt_shape = x86_64_plt_shape,
    .write_plt = x86_64_write_plt,

    .unwind_section_type = SHT_X86_64_UNWIND,
    .large_section_flag = LARGE_SECTION_FLAG,
    .common_section_name = common_section_name,
    .fill_code = x86_fill_long_no_ops,

    .features_property = GNU_PROPERTY_X86_FEATURE_1_AND,
    .processor_property_rule = x86_property_rule,
    .merge_identities = x86_merge_identities,
};
