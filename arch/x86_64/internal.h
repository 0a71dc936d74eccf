// What the files of the x86-64 target share.
#pragma once

#include "target/target.h"

enum x86_64_reloc {
#define RELOC(name, number, ...) X86_64_##name = number,
#include "arch/x86_64/relocs.def"
#undef RELOC
};

// Does what a relocation of `type` at `offset` would do with `subject`, its addend included.
void x86_64_store(const struct apply_job *job, const struct elf_reloc *reloc,
                  enum x86_64_reloc type, uint64_t offset, uint64_t subject);

void x86_64_fill_code(uint8_t *bytes, size_t size);

// relax.c
void x86_64_refine(const struct refine_job *job);
void x86_64_rewrite(const struct apply_job *job, size_t index);

// tls.c
void x86_64_refine_tls(const struct refine_job *job, size_t index);
void x86_64_rewrite_tls(const struct apply_job *job, size_t index);

// plt.c
void x86_64_write_plt(const struct plt_job *job);
struct plt_shape x86_64_plt_shape(const struct options *options, feature_bits features);
