// What the files of the RISC-V targets share. A `word_size` is 4 for RV32, and 8 for RV64.
#pragma once

#include "arch/riscv/code.h"
#include "base/sort.h"
#include "target/target.h"

enum riscv_reloc {
#define RELOC(name, number, ...) RISCV_##name = number,
#include "arch/riscv/relocs.def"
#undef RELOC
};

// GNU_PROPERTY_RISCV_FEATURE_1_AND, and the bits of it that the output can claim: Zicfilp's landing
// pads without labels, and Zicfiss.
#define PROPERTY_FEATURES 0xc0000000U
enum { FEATURE_LANDING_PADS = 1, FEATURE_SHADOW_STACK = 2 };

// Whether the assembler allows the instructions of a relocation to be changed or removed.
static inline bool reloc_may_relax(const struct elf_reloc *relocs, size_t count, size_t index) {
  return reloc_is_marked(relocs, count, index, RISCV_RELAX);
}

// At a fixed address, an AUIPC at `place_addr` that cannot reach `addr` becomes a LUI if that can.
// Firmware high in memory takes the values of a script's small constants this way. On RV32
// addresses wrap, so an AUIPC reaches them all.
static inline bool needs_absolute_form(const struct apply_job *job, unsigned word_size,
                                       uint64_t place_addr, uint64_t addr) {
  return word_size == 8 && UNLIKELY(!fits_signed(upper_part(addr - place_addr), 32)) &&
         !job->bases.is_pic && fits_signed(upper_part(addr), 32);
}

// high_parts.c. Finds the AUIPC that a low part's label names, among a section's input relocations.
struct high_parts {
  const struct elf_reloc *relocs;
  size_t count;
  const struct elf_symbol *symbols;
  keyed_id_vec by_offset; // Made when it is first needed, for the caller to free.
};

#define HIGH_PART_NONE SIZE_MAX

size_t riscv_find_high_part(struct high_parts *parts, size_t low_index);

// low_parts.c. What a section's upper and low parts mean to each other.
struct part_links {
  uint32_t partner; // Of a low part: the number of its upper part's relocation.
  // The rest is for an upper part. Its low parts lie this far below and above its own address.
  uint16_t reach_below, reach_above;
  bool is_used, must_stay;
  bool sets_gp; // One of them does.
};

#define PARTNER_NONE UINT32_MAX

// One for each relocation, for the caller to free.
struct part_links *riscv_link_parts(const struct shrink_job *job);

// Only at a fixed address can x0 or gp take its place, and few addresses are near zero.
static inline bool may_remove_auipc(const struct shrink_job *job) {
  return job->relaxes_small_data || job->makes_gnu_image;
}

// Whether the instruction of a low part writes gp. It may be the one that gives gp its value, and
// so must not count from it.
static inline bool code_sets_gp(uint32_t type, uint32_t code) {
  return (type == RISCV_LO12_I || type == RISCV_PCREL_LO12_I) &&
         code_opcode(code) != CODE_FLOAT_LOAD && code_result(code) == GP;
}

// rewrite.c
void riscv_refine(const struct refine_job *job);
void riscv_rewrite(const struct apply_job *job, size_t index, reloc_store *store);

// pairs.c. Runs after the other relocations of a section have been applied.
void riscv_apply_pairs(const struct apply_job *job, unsigned word_size);

// shrink.c
void riscv_find_sites(const struct shrink_job *job, unsigned word_size, shrink_site_vec *sites);

// gnu_choices.c
void riscv_sweep(const struct sweep_job *job);

// plt.c
struct plt_shape riscv_plt_shape(const struct options *options, feature_bits features);
void riscv_write_plt(const struct plt_job *job, unsigned word_size);

// attributes.c
void riscv_merge_attributes(const struct env *env, const struct object_attributes *objects,
                            size_t count, struct output_attributes *output);
