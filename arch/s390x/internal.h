// What the files of the s390x target share.
#pragma once

#include "arch/s390x/code.h"
#include "target/target.h"

enum s390x_reloc {
#define RELOC(name, number, ...) S390X_##name = number,
#include "arch/s390x/relocs.def"
#undef RELOC
};

// Whether the relocation is on the 32-bit distance of an instruction with this opcode.
static inline bool s390x_is_on(const uint8_t *section, const struct elf_reloc *reloc,
                               enum opcode opcode) {
  return reloc->offset >= FIELD_OFFSET &&
         code_opcode(section + reloc->offset - FIELD_OFFSET) == opcode;
}

// target.c
reloc_store s390x_store;

// relax.c
bool s390x_is_branch(const uint8_t *section, const struct elf_reloc *reloc);
void s390x_refine(const struct refine_job *job);
void s390x_rewrite(const struct apply_job *job, size_t index);

// tls.c
uint32_t s390x_survey_tls(const struct refine_job *job);
void s390x_refine_tls(const struct refine_job *job, size_t index);
void s390x_rewrite_tls(const struct apply_job *job, size_t index);

// plt.c
struct plt_shape s390x_plt_shape(const struct options *options, feature_bits features);
void s390x_write_plt(const struct plt_job *job);

// attributes.c
void s390x_merge_attributes(const struct env *env, const struct object_attributes *objects,
                            size_t count, struct output_attributes *output);
