// What the files of the AArch64 target share.
#pragma once

#include "arch/aarch64/code.h"
#include "target/target.h"

enum aarch64_reloc {
#define RELOC(name, number, ...) AARCH64_##name = number,
#include "arch/aarch64/relocs.def"
#undef RELOC
};

// The bits of GNU_PROPERTY_AARCH64_FEATURE_1_AND.
enum { FEATURE_BTI = 1, FEATURE_GCS = 4 };

extern const struct target aarch64_target;

reloc_store aarch64_store;

// Whether `next` is of `type`, and gives the instruction after that of `reloc` the same operand.
static inline bool reloc_continues(const struct elf_reloc *reloc, const struct elf_reloc *next,
                                   enum aarch64_reloc type) {
  return next->type == type && next->offset == reloc->offset + INSTRUCTION_SIZE &&
         next->symbol_index == reloc->symbol_index && next->addend == reloc->addend;
}

// relax.c
void aarch64_refine(const struct refine_job *job);
void aarch64_rewrite(const struct apply_job *job, size_t index);
void aarch64_shorten_addresses(const struct apply_job *job);
// An ADRP and the load that uses its page may lie anywhere, even in two sections. So if any
// relocation has made the symbol a slot of that kind, all use it: this applies `reloc` as it was
// compiled, and returns true.
bool aarch64_keep_slot(const struct apply_job *job, const struct elf_reloc *reloc,
                       enum reloc_action slot);

// tls.c
void aarch64_refine_tls(const struct refine_job *job);
void aarch64_rewrite_tls(const struct apply_job *job, size_t index);

// plt.c
struct plt_shape aarch64_plt_shape(const struct options *options, feature_bits features);
void aarch64_write_plt(const struct plt_job *job);

// properties.c
void aarch64_merge_attributes(const struct env *env, const struct object_attributes *objects,
                              size_t count, struct output_attributes *output);

extern const struct thunk_abi aarch64_thunks;
extern const struct erratum_abi aarch64_erratum_843419, aarch64_erratum_835769;
