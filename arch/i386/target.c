// 32-bit x86, as the Intel386 System V psABI describes it.
#include "arch/i386/internal.h"
#include "arch/x86/branches.h"
#include "arch/x86/plt.h"
#include "arch/x86/properties.h"
#include "arch/x86/split_stack.h"
#include "target/fields.h"

enum { field_got_operand_size = 4, field_negated_size = 4, field_negated_slot_size = 4 };

#define field_got_operand_load field_le32_load
#define field_negated_slot_load field_le32_load

static bool field_got_operand_store(struct reloc_place place, uint64_t value) {
  if (i386_names_slot_absolutely(place.job->bytes, place_offset(place)))
    value += place.job->bases.got_addr;
  return field_le32_store(place, value);
}

// R_386_TLS_LE_32 is A less the offset. The store negates the sum, so the load negates A first.
static int64_t field_negated_load(const uint8_t *bytes) {
  return -field_le32_load(bytes);
}

static bool field_negated_store(struct reloc_place place, uint64_t value) {
  return field_le32_store(place, -value);
}

// R_386_TLS_IE_32's code subtracts a slot with the negated offset. Make it add the ordinary slot.
static bool field_negated_slot_store(struct reloc_place place, uint64_t value) {
  if (place_offset(place) < 2 || place.bytes[-2] != OPCODE_SUB)
    return false;
  place.bytes[-2] = OPCODE_ADD;
  return field_le32_store(place, value);
}

#define TARGET_RELOCS "arch/i386/relocs.def"
#define TARGET_REFUSED "arch/i386/refused.def"
#define TARGET_RELOC_PREFIX "R_386_"
#define TARGET_ADDRESS_BITS 32
#define TARGET_WRITES_REL 1
#define TARGET_REWRITE i386_rewrite
#define TARGET_READS_REL
#include "target/instantiate.h"

static void write_addends(const struct apply_job *job) {
  for (const struct elf_reloc *reloc = job->relocs; reloc != job->relocs + job->reloc_count;
       reloc++) {
    struct reloc_place place = {job->bytes + reloc->offset, job};
    uint64_t addend = (uint64_t)reloc->addend;
    unsigned size = reloc_types[reloc->type].field_size;
    if (reloc->type == I386_TLS_LE_32)
      field_negated_store(place, addend);
    else if (size == field_le32_size)
      field_le32_store(place, addend);
    else if (size && !reloc_range_holds(reloc_types[reloc->type].range, addend))
      job->report(job, reloc, FAULT_OUT_OF_RANGE, addend);
    else if (size)
      (size == field_le16_size ? field_le16_store : field_byte_store)(place, addend);
  }
}

const struct target i386_target = {
    .name = "i386",
    .emulations = (const char *const[]){"elf_i386", NULL},
    .format_name = "elf32-i386",
    .architectures = (const char *const[]){"i386", "i386:intel", "i[4-6]86", "i8086", NULL},
    .options = x86_options,
    .triple = "i386-linux-gnu",
    .machine = EM_386,
    .image_base = 0x8048000,
    .max_page_size = 0x1000,
    .common_page_size = 0x1000,
    .dynamic_linker = "/lib/ld-linux.so.2",

    .relocs.types = reloc_types,
    .relocs.type_count = COUNT_OF(reloc_types),
    .relocs.refused_types = refused_types,
    .dynamic.word = R_386_32,
    .dynamic.relative = R_386_RELATIVE,
    .dynamic.irelative = R_386_IRELATIVE,
    .dynamic.copy = R_386_COPY,
    .dynamic.got_slot = R_386_GLOB_DAT,
    .dynamic.plt_slot = R_386_JMP_SLOT,
    .dynamic.tls_module = R_386_TLS_DTPMOD32,
    .dynamic.tls_dtp_offset = R_386_TLS_DTPOFF32,
    .dynamic.tls_tp_offset = R_386_TLS_TPOFF,
    .dynamic.tls_descriptor = R_386_TLS_DESC,
    .tls = {.is_below_thread_pointer = true,
            .descriptor_version = "GLIBC_ABI_GNU2_TLS",
            .getter_version = "GLIBC_ABI_GNU_TLS",
            .getter_name = "___tls_get_addr"},
    .got.loads = {I386_GOT32, I386_GOT32X},
    .relocs.refine = i386_refine,
    .relocs.refines_all = true,
    .relocs.branches = &i386_branches,
    .relocs.apply = apply_relocs,
    .relocs.read_addends = read_addends,
    .relocs.write_addends = write_addends,
    .split_stack = &i386_split_stack,

    .got.symbol_section = SYNTHETIC_PLT_SLOTS,
    .plt.pic_needs_register = true,
    .plt.shape = i386_plt_shape,
    .plt.write = i386_write_plt,

    .sections.fill_code = x86_fill_short_no_ops,

    .attributes.features_property = GNU_PROPERTY_X86_FEATURE_1_AND,
    .attributes.property_rule = x86_property_rule,
    .attributes.merge = x86_merge_attributes,
};
