// Qualcomm's Hexagon DSP.
#include "arch/hexagon/internal.h"
#include "target/fields.h"

enum { ATTRIBUTES_TYPE = SHT_LOPROC + 3 };

// Bits `high` to `low` of the value go under `mask`, which may depend on the instruction's `word`.
#define DEFINE_OPERAND_FIELD(name, high, low, mask)                                                \
  enum { field_##name##_size = INSTRUCTION_SIZE };                                                 \
  static bool field_##name##_store(struct reloc_place place, uint64_t value) {                     \
    __attribute__((unused)) uint32_t word = read_le32(place.bytes);                                \
    uint32_t found = (mask);                                                                       \
    deposit_operand(place.bytes, found, bits_of(value, high, low));                                \
    return found;                                                                                  \
  }

DEFINE_OPERAND_FIELD(low_half, 15, 0, MASK_HALF)
DEFINE_OPERAND_FIELD(high_half, 31, 16, MASK_HALF)
DEFINE_OPERAND_FIELD(short, 15, 0, hexagon_short_mask(word))
DEFINE_OPERAND_FIELD(extender, 31, 6, MASK_EXTENDER)
DEFINE_OPERAND_FIELD(extended, 5, 0, hexagon_extended_mask(word))
DEFINE_OPERAND_FIELD(small_data0, 15, 0, hexagon_small_data_mask(word))
DEFINE_OPERAND_FIELD(small_data1, 16, 1, hexagon_small_data_mask(word))
DEFINE_OPERAND_FIELD(small_data2, 17, 2, hexagon_small_data_mask(word))
DEFINE_OPERAND_FIELD(small_data3, 18, 3, hexagon_small_data_mask(word))
DEFINE_OPERAND_FIELD(branch22, 23, 2, MASK_BRANCH22)
DEFINE_OPERAND_FIELD(branch15, 16, 2, MASK_BRANCH15)
DEFINE_OPERAND_FIELD(branch13, 14, 2, MASK_BRANCH13)
DEFINE_OPERAND_FIELD(branch9, 10, 2, MASK_BRANCH9)
DEFINE_OPERAND_FIELD(branch7, 8, 2, MASK_BRANCH7)
DEFINE_OPERAND_FIELD(long_branch22, 5, 0, MASK_BRANCH22)
DEFINE_OPERAND_FIELD(long_branch15, 5, 0, MASK_BRANCH15)
DEFINE_OPERAND_FIELD(long_branch13, 5, 0, MASK_BRANCH13)
DEFINE_OPERAND_FIELD(long_branch9, 5, 0, MASK_BRANCH9)
DEFINE_OPERAND_FIELD(long_branch7, 5, 0, MASK_BRANCH7)
DEFINE_OPERAND_FIELD(message21, 22, 2, MASK_MESSAGE21)
DEFINE_OPERAND_FIELD(message25, 26, 2, MASK_MESSAGE25)

enum { field_both_halves_size = 2 * INSTRUCTION_SIZE };

// Two instructions, of which the first sets a register's upper half and the second its lower.
static bool field_both_halves_store(struct reloc_place place, uint64_t value) {
  enum { SET_UPPER = 0x72, SET_LOWER = 0x71 };
  uint8_t *second = place.bytes + INSTRUCTION_SIZE;
  if (read_le32(place.bytes) >> 24 != SET_UPPER || read_le32(second) >> 24 != SET_LOWER)
    return false;
  deposit_operand(place.bytes, MASK_HALF, bits_of(value, 31, 16));
  deposit_operand(second, MASK_HALF, bits_of(value, 15, 0));
  return true;
}

static uint64_t message_base(struct reloc_place place, const struct elf_reloc *reloc UNUSED) {
  return place.job->bases.target_base_addr;
}

static void call_nothing(const struct apply_job *job, size_t index);

#define TARGET_RELOCS "arch/hexagon/relocs.def"
#define TARGET_REFUSED "arch/hexagon/refused.def"
#define TARGET_RELOC_PREFIX "R_HEX_"
#define TARGET_ADDRESS_BITS 32
#define TARGET_WRITES_REL 0
#define TARGET_BASE message_base
#define TARGET_REWRITE call_nothing
#include "target/instantiate.h"

// Address 0 may be out of reach, so a branch to a missing weak function goes to the next packet.
static void call_nothing(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint64_t packet_size = hexagon_packet_end(job->bytes, job->size, reloc->offset) -
                         hexagon_packet_start(job->bytes, reloc->offset);
  store_as(job, reloc, reloc->type, reloc->offset, job->addr + reloc->offset + packet_size);
}

static const uint32_t tls_calls[] = {HEXAGON_GD_PLT_B22_PCREL,   HEXAGON_GD_PLT_B22_PCREL_X,
                                     HEXAGON_GD_PLT_B32_PCREL_X, HEXAGON_LD_PLT_B22_PCREL,
                                     HEXAGON_LD_PLT_B22_PCREL_X, HEXAGON_LD_PLT_B32_PCREL_X};

const struct target hexagon_target = {
    .name = "Hexagon",
    .emulations = (const char *const[]){"hexagonelf", "hexagonlinux", NULL},
    .format_name = "elf32-littlehexagon",
    .architectures = (const char *const[]){"hexagon", "hexagon*", NULL},
    .options = (const char *const[]){"-march", "-mcpu", "--pic-veneer", NULL},
    .triple = "hexagon-linux-musl",
    .machine = EM_QDSP6,
    .has_addends = true,
    .image_base = 0x10000,
    .max_page_size = 0x10000,
    .common_page_size = 0x1000,
    .dynamic_linker = "/lib/ld-musl-hexagon.so.1",

    .relocs.types = reloc_types,
    .relocs.type_count = COUNT_OF(reloc_types),
    .relocs.refused_types = refused_types,
    .dynamic.word = HEXAGON_32,
    .dynamic.copy = 32,
    .dynamic.got_slot = 33,
    .dynamic.plt_slot = 34,
    .dynamic.relative = 35,
    .dynamic.tls_module = HEXAGON_DTPMOD_32,
    .dynamic.tls_dtp_offset = HEXAGON_DTPREL_32,
    .dynamic.tls_tp_offset = HEXAGON_TPREL_32,
    .tls = {.is_below_thread_pointer = true},
    .relocs.implied_symbol = {"__tls_get_addr", tls_calls, COUNT_OF(tls_calls)},
    .relocs.base_symbol = "_MSG_BASE_",
    .small_data.skips_missing = true,
    .relocs.refine = hexagon_refine,
    .relocs.refines_all = true,
    .relocs.apply = apply_relocs,
    .thunks = &hexagon_thunks,

    // The end of RELRO puts .got.plt too far from .got for a 16-bit offset.
    .got.symbol_section = SYNTHETIC_GOT,
    .got.reserved_count = 1,
    .got.reach_below = 0x8000,
    .small_data.symbol = "_SDA_BASE_",
    .plt.shape = hexagon_plt_shape,
    .plt.write = hexagon_write_plt,

    .attributes.section_type = ATTRIBUTES_TYPE,
    .sections.common_name = hexagon_common_section_name,
    .sections.synthetic_names[SYNTHETIC_ATTRIBUTES] = ".hexagon.attributes",
    .sections.fill_code = hexagon_fill_no_ops,
    .script.after_data = hexagon_small_data_script,

    .attributes.merge = hexagon_merge_attributes,
};
