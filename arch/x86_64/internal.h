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

// relax.c
void x86_64_refine(const struct refine_job *job);
bool x86_64_is_load(const uint8_t *section, const struct elf_reloc *reloc);
void x86_64_rewrite(const struct apply_job *job, size_t index);

// tls.c
void x86_64_refine_tls(const struct refine_job *job, size_t index);
void x86_64_rewrite_tls(const struct apply_job *job, size_t index);
