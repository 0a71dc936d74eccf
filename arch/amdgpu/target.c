// Code objects for AMD's GPUs. There is no PLT, no thread-local storage and no copy relocation.
#include "arch/amdgpu/attributes.h"
#include "target/fields.h"

enum amdgpu_reloc {
#define RELOC(name, number, ...) AMDGPU_##name = number,
#include "arch/amdgpu/relocs.def"
#undef RELOC
  AMDGPU_RELATIVE64 = 13,
};

enum { field_high_half_size = 4, field_branch_size = 2 };

// Without RELA, each half of an address holds the whole addend.
#define field_high_half_load field_le32_load

static bool field_high_half_store(struct reloc_place place, uint64_t value) {
  return field_le32_store(place, value >> 32);
}

// A branch counts words from the instruction after it.
enum { WORD_SIZE = 4 };

#define RANGE_BRANCH                                                                               \
  { WORD_SIZE + WORD_SIZE *INT16_MIN, WORD_SIZE *UINT64_C(0xffff) }

static bool field_branch_store(struct reloc_place place, uint64_t value) {
  return field_le16_store(place, (value - WORD_SIZE) / WORD_SIZE);
}

static int64_t field_branch_load(const uint8_t *bytes) {
  return field_le16_load(bytes) * WORD_SIZE + WORD_SIZE;
}

#define TARGET_RELOCS "arch/amdgpu/relocs.def"
#define TARGET_REFUSED "arch/amdgpu/refused.def"
#define TARGET_RELOC_PREFIX "R_AMDGPU_"
#define TARGET_ADDRESS_BITS 64
#define TARGET_WRITES_REL 0
#define TARGET_READS_REL
#include "target/instantiate.h"

const struct target amdgpu_target = {
    .name = "AMDGPU",
    .emulations = (const char *const[]){"elf64_amdgpu", NULL},
    .format_name = "elf64-amdgpu",
    .architectures = (const char *const[]){"amdgcn", "amdgcn:*", "amdgpu", NULL},
    .triple = "amdgcn-amd-amdhsa",
    .machine = EM_AMDGPU,
    .format = {.is_64_bit = true},
    .has_addends = true,
    .max_page_size = 0x1000,
    .common_page_size = 0x1000,

    .relocs.types = reloc_types,
    .relocs.type_count = COUNT_OF(reloc_types),
    .relocs.refused_types = refused_types,
    .dynamic = {.word = AMDGPU_ABS64, .got_slot = AMDGPU_ABS64, .relative = AMDGPU_RELATIVE64},
    .relocs.apply = apply_relocs,
    .relocs.read_addends = read_addends,

    .got.symbol_section = SYNTHETIC_GOT,

    .attributes.merge = amdgpu_merge_attributes,
};
