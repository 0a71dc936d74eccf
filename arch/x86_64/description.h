// What the descriptions of x86-64 and x32 have in common. Each includes this after it has defined
// TARGET_REWRITE, and so gets relocation loops of its own.
#pragma once

#include "arch/x86/branches.h"
#include "arch/x86/plt.h"
#include "arch/x86/properties.h"
#include "arch/x86/split_stack.h"
#include "arch/x86_64/internal.h"

#define TARGET_RELOCS "arch/x86_64/relocs.def"
#define TARGET_REFUSED "arch/x86_64/refused.def"
#define TARGET_RELOC_PREFIX "R_X86_64_"
#define TARGET_ADDRESS_BITS 64 // x32 code runs in 64-bit mode, so distances do not wrap at 4 GiB.
#define TARGET_WRITES_REL 0
#define TARGET_READS_REL
#include "target/instantiate.h"

enum { LARGE_SECTION_FLAG = 0x10000000, LARGE_COMMON_INDEX = 0xff02 };

static const char *common_section_name(const struct options *options UNUSED,
                                       const struct elf_symbol *symbol) {
  return symbol->section_index == LARGE_COMMON_INDEX ? "LARGE_COMMON" : NULL;
}

// clang-format off
#define X86_64_SHARED_FIELDS \
  .options = x86_64_options, \
  .machine = EM_X86_64, \
  .has_addends = true, \
  .image_base = 0x400000, \
  .max_page_size = 0x1000, \
  .common_page_size = 0x1000, \
  .relocs.types = reloc_types, \
  .relocs.type_count = COUNT_OF(reloc_types), \
  .relocs.refused_types = refused_types, \
  .dynamic.relative = R_X86_64_RELATIVE, \
  .dynamic.irelative = R_X86_64_IRELATIVE, \
  .dynamic.copy = R_X86_64_COPY, \
  .dynamic.got_slot = R_X86_64_GLOB_DAT, \
  .dynamic.plt_slot = R_X86_64_JUMP_SLOT, \
  .dynamic.tls_module = R_X86_64_DTPMOD64, \
  .dynamic.tls_dtp_offset = R_X86_64_DTPOFF64, \
  .dynamic.tls_tp_offset = R_X86_64_TPOFF64, \
  .dynamic.tls_descriptor = R_X86_64_TLSDESC, \
  .tls = {.is_below_thread_pointer = true, .descriptor_version = "GLIBC_ABI_GNU2_TLS"}, \
  .relocs.puts_null_at_place = true, \
  .got.loads = {X86_64_GOTPCREL, X86_64_GOTPCRELX}, \
  .relocs.is_load = x86_64_is_load, \
  .relocs.branches = &x86_64_branches, \
  .relocs.apply = apply_relocs, \
  .relocs.read_addends = read_addends, \
  .got.symbol_section = SYNTHETIC_PLT_SLOTS, \
  .plt.shape = x86_64_plt_shape, \
  .plt.write = x86_64_write_plt, \
  .plt.reach = UINT64_C(1) << 31, \
  .sections.unwind_type = SHT_X86_64_UNWIND, \
  .sections.large_flag = LARGE_SECTION_FLAG, \
  .sections.common_name = common_section_name, \
  .sections.fill_code = x86_fill_long_no_ops, \
  .attributes.features_property = GNU_PROPERTY_X86_FEATURE_1_AND, \
  .attributes.property_rule = x86_property_rule, \
  .attributes.merge = x86_merge_attributes
// clang-format on
