// What the files of the ARM32 target share.
#pragma once

#include "arch/arm32/code.h"
#include "target/target.h"

enum arm32_reloc {
#define RELOC(name, number, ...) ARM32_##name = number,
#include "arch/arm32/relocs.def"
#undef RELOC
};

extern const struct target arm32_target;

// The output's feature_bits: what the attributes tell of the processor.
enum {
  LACKS_ARM = 1,           // The M profile has only Thumb.
  LACKS_BLX = 2,           // Before Armv5T, a call cannot switch between ARM and Thumb.
  LACKS_LONG_THUMB_BL = 4, // Before Thumb-2, Thumb's BL reaches 4 MiB.
  LACKS_MOVW = 8,
  MAY_BE_CORTEX_A8 = 16, // The code is for Armv7-A.
  LACKS_SG = 32,         // Only Armv8-M has secure gateways.
  LACKS_THUMB2 = 64,     // As do Armv6-M and Armv8-M Baseline, but for a few instructions.
};

// A call through a TLS descriptor, which needs a thunk.
enum { ACTION_DESCRIPTOR_CALL = ACTION_TARGET };

static inline bool is_function_type(unsigned symbol_type) {
  return symbol_type == STT_FUNC || symbol_type == STT_GNU_IFUNC;
}

// Whether a branch's instruction, as it was assembled, leads to Thumb code.
static inline bool assembled_for_thumb(uint32_t type, const uint8_t *bytes) {
  switch (type) {
  case ARM32_CALL:
    return arm_is_blx(arm_read32(bytes));
  case ARM32_THM_CALL:
    return thumb_read(bytes) & THUMB_STAYS;
  default:
    return type != ARM32_JUMP24 && type != ARM32_PC24 && type != ARM32_PLT32;
  }
}

static inline void emit_word(struct placed_bytes *at, uint32_t code) {
  arm_write32(at->bytes, code);
  *at = placed_at(*at, 4);
}

static inline void emit_half(struct placed_bytes *at, uint32_t code) {
  arm_write16(at->bytes, code);
  *at = placed_at(*at, 2);
}

// refine.c
void arm32_choose_types(const struct options *options, bool has_system_libc,
                        struct elf_reloc *relocs, size_t count);
void arm32_refine(const struct refine_job *job);
void arm32_rewrite(const struct apply_job *job, size_t index);

// tls.c
void arm32_refine_descriptor(const struct refine_job *job, size_t index);
void arm32_rewrite_descriptor(const struct apply_job *job, size_t index);
// What to subtract from R_ARM_TLS_GOTDESC's S + A - P: the code adds pc or lr, which lie past the
// anchor (see tls.c).
uint64_t arm32_descriptor_bias(const struct apply_job *job, const struct elf_reloc *reloc);

// plt.c
struct plt_shape arm32_plt_shape(const struct options *options, feature_bits features);
void arm32_write_plt(const struct plt_job *job);

// thunk.c
extern const struct thunk_abi arm32_thunks;
// Nine Thumb instructions that push r0 and r1, and put `addr` in r0.
void arm32_emit_baseline_address(struct placed_bytes *at, uint64_t addr);
bool arm32_write_thumb2_thunk(uint8_t *bytes, uint64_t addr, uint64_t destination);

// attributes.c
void arm32_merge_attributes(const struct env *env, const struct object_attributes *objects,
                            size_t count, struct output_attributes *output);

extern const struct code_order_abi arm32_be8;
extern const struct gateway_abi arm32_gateways;
extern const struct erratum_abi arm32_erratum_657417;
