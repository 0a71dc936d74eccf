// What the files of the LoongArch target share.
#pragma once

#include "arch/loongarch64/code.h"
#include "target/target.h"

enum larch_reloc {
#define RELOC(name, number, ...) LARCH_##name = number,
#include "arch/loongarch64/relocs.def"
#undef RELOC
};

// How far from a relocation the other parts of its address are looked for, in relocations.
enum { NEARBY_COUNT = 64 };

static inline bool reloc_has_same_subject(const struct elf_reloc *reloc,
                                          const struct elf_reloc *other) {
  return other->symbol_index == reloc->symbol_index && other->addend == reloc->addend;
}

// The distance from `high` to the relocation of type `low_type` that completes it in the next
// instruction and in the same register, or zero. `end` follows the last relocation, and `opcode` is
// what that instruction must be.
static inline unsigned pair_distance(const uint8_t *section, const struct elf_reloc *high,
                                     const struct elf_reloc *end, uint32_t low_type,
                                     uint32_t opcode) {
  const struct elf_reloc *low = high + 1;
  low += low < end && low->type == LARCH_RELAX;
  bool is_pair = low < end && low->type == low_type &&
                 low->offset == high->offset + INSTRUCTION_SIZE &&
                 reloc_has_same_subject(high, low) &&
                 code_opcode12(read_le32(section + low->offset)) == opcode &&
                 code_pair_has_one_register(section + high->offset);
  return is_pair ? (unsigned)(low - high) : 0;
}

// How far an instruction that adds a part of an address lies after the pcalau12i that it counts
// from. Only the extreme model's third and fourth parts need to know.
static inline uint64_t distance_from_page_base(uint32_t type) {
  switch (type) {
  case LARCH_PCALA64_LO20:
  case LARCH_GOT64_PC_LO20:
  case LARCH_TLS_IE64_PC_LO20:
  case LARCH_TLS_DESC64_PC_LO20:
    return UINT64_C(2) * INSTRUCTION_SIZE;
  case LARCH_PCALA64_HI12:
  case LARCH_GOT64_PC_HI12:
  case LARCH_TLS_IE64_PC_HI12:
  case LARCH_TLS_DESC64_PC_HI12:
    return UINT64_C(3) * INSTRUCTION_SIZE;
  default:
    return 0;
  }
}

// Makes a pcalau12i or its kin count from zero instead of from itself.
static inline void make_absolute(uint8_t *place) {
  write_le32(place, CODE_LU12I_W | code_result(read_le32(place)));
}

// target.c
reloc_store loongarch_store;

// relax.c
void loongarch_refine(const struct refine_job *job);
void loongarch_rewrite(const struct apply_job *job, size_t index);

// tls.c
uint32_t loongarch_survey_tls(const struct refine_job *job);
uint8_t loongarch_refine_tls(const struct refine_job *job, size_t index);
void loongarch_rewrite_tls(const struct apply_job *job, size_t index);

// shrink.c
void loongarch_find_sites(const struct shrink_job *job, shrink_site_vec *sites);
// The bytes of no-ops that an R_LARCH_ALIGN stands on. A damaged one may give any number.
uint64_t loongarch_padding_size(const struct elf_reloc *reloc);

// plt.c
struct plt_shape loongarch_plt_shape(const struct options *options, feature_bits features);
void loongarch_write_plt(const struct plt_job *job);

// flags.c
const char *loongarch_refuse_flags(uint32_t flags);
void loongarch_merge_flags(const struct env *env, const struct object_attributes *objects,
                           size_t count, struct output_attributes *output);
