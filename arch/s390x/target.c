// IBM Z with 64-bit addresses, as the s390x supplement to the ELF ABI describes it.
#include "arch/s390x/internal.h"
#include "target/fields.h"

// The fields have the ABI's names. A pc field counts halfwords.
enum { field_low12_size = 2, field_mid20_size = 4 };
enum { field_pc12_size = 2, field_pc16_size = 2, field_pc24_size = 3, field_pc32_size = 4 };

static bool field_low12_store(struct reloc_place place, uint64_t value) {
  return field_be16_store(place, (read_be16(place.bytes) & 0xf000) | bits_of(value, 11, 0));
}

// A long displacement has its low 12 bits first, and then its high 8.
static bool field_mid20_store(struct reloc_place place, uint64_t value) {
  place.bytes[2] = (uint8_t)bits_of(value, 19, 12);
  return field_low12_store(place, value);
}

static bool field_pc12_store(struct reloc_place place, uint64_t value) {
  return field_low12_store(place, value >> 1);
}

static bool field_pc16_store(struct reloc_place place, uint64_t value) {
  return field_be16_store(place, value >> 1);
}

static bool field_pc24_store(struct reloc_place place, uint64_t value) {
  place.bytes[2] = (uint8_t)(value >> 1);
  return field_be16_store(place, value >> 9);
}

static bool field_pc32_store(struct reloc_place place, uint64_t value) {
  return field_be32_store(place, value >> 1);
}

#define REFUSED_AS_31_BIT "is for 31-bit s390; write the value with .quad, not .long"

#define TARGET_RELOCS "arch/s390x/relocs.def"
#define TARGET_REFUSED "arch/s390x/refused.def"
#define TARGET_RELOC_PREFIX "R_390_"
#define TARGET_ADDRESS_BITS 64
#define TARGET_WRITES_REL 0
#define TARGET_REWRITE s390x_rewrite
#define TARGET_STORE s390x_store
#include "target/instantiate.h"

// Asks Linux for the page tables that a process needs to run virtual machines.
enum { SEGMENT_PGSTE = PT_LOPROC };

static void fill_code(uint8_t *bytes, size_t size) {
  memset(bytes, NO_OP_BYTE, size);
}

// larl; or `basr %r, 0` or a bras that is no call, with which older code finds its literal pool.
static uint64_t find_address_from_pc(const uint8_t *section, uint64_t size, uint64_t offset) {
  for (offset = align_up(offset, 2); offset + FIELD_OFFSET < size; offset += 2) {
    const uint8_t *code = section + offset;
    if (code_opcode(code) == OPCODE_LARL || code_opcode(code) == BYTE_BASR << 8 ||
        (code_opcode(code) == OPCODE_BRAS && code_register(code) != RETURN_REGISTER))
      return offset + FIELD_OFFSET;
  }
  return size;
}

// The relative-long loads, from llhrl to llgfrl. The other opcodes of that row are stores.
static bool is_load(const uint8_t *section, const struct elf_reloc *reloc) {
  static const enum opcode loads[] = {0xc402,      0xc404, 0xc405, 0xc406,
                                      OPCODE_LGRL, 0xc40c, 0xc40d, 0xc40e};
  for (size_t i = 0; reloc->type == S390X_PC32DBL && i < COUNT_OF(loads); i++)
    if (s390x_is_on(section, reloc, loads[i]))
      return true;
  return false;
}

const struct target s390x_target = {
    .name = "s390x",
    .emulations = (const char *const[]){"elf64_s390", NULL},
    .format_name = "elf64-s390",
    .architectures = (const char *const[]){"s390:64-bit", "s390x", "s390", "systemz", NULL},
    .options = (const char *const[]){"--s390-pgste", NULL},
    .refused_variants =
        (const struct refused_variant[]){{"31-bit s390", "elf_s390", {.is_big_endian = true}}, {0}},
    .triple = "s390x-linux-gnu",
    .machine = EM_S390,
    .format = {.is_64_bit = true, .is_big_endian = true},
    .has_addends = true,
    .image_base = 0x1000000,
    .max_page_size = 0x1000,
    .common_page_size = 0x1000,
    .dynamic_linker = "/lib/ld64.so.1",

    .relocs.types = reloc_types,
    .relocs.type_count = COUNT_OF(reloc_types),
    .relocs.refused_types = refused_types,
    .dynamic.word = R_390_64,
    .dynamic.relative = R_390_RELATIVE,
    .dynamic.irelative = R_390_IRELATIVE,
    .dynamic.copy = R_390_COPY,
    .dynamic.got_slot = R_390_GLOB_DAT,
    .dynamic.plt_slot = R_390_JMP_SLOT,
    .dynamic.tls_module = R_390_TLS_DTPMOD,
    .dynamic.tls_dtp_offset = R_390_TLS_DTPOFF,
    .dynamic.tls_tp_offset = R_390_TLS_TPOFF,
    .tls.is_below_thread_pointer = true,
    .relocs.puts_null_at_place = true,
    .relocs.survey_section = s390x_survey_tls,
    .relocs.refine = s390x_refine,
    .relocs.refines_all = true,
    .relocs.is_load = is_load,
    .relocs.branches = &(const struct branch_abi){s390x_is_branch, find_address_from_pc},
    .relocs.apply = apply_relocs,

    .got.symbol_section = SYNTHETIC_GOT,
    .got.reserved_count = 3,
    .got.tag = DT_PLTGOT,
    .got.bypass_align_log2 = 1,
    .plt.shape = s390x_plt_shape,
    .plt.write = s390x_write_plt,
    .plt.reach = UINT64_C(1) << 32,

    .sections.has_wide_hash = true,
    .sections.fill_code = fill_code,
    .sections.has_zero_gaps = true,
    .sections.mark = {"--s390-pgste", SEGMENT_PGSTE},
    .sections.synthetic_names[SYNTHETIC_ATTRIBUTES] = ".gnu.attributes",
    .attributes.section_type = SHT_GNU_ATTRIBUTES,
    .attributes.merge = s390x_merge_attributes,
};
