// What the files of the PPC32 target share.
#pragma once

#include "arch/ppc32/code.h"

enum ppc32_reloc {
#define RELOC(name, number, ...) PPC32_##name = number,
#include "arch/ppc32/relocs.def"
#undef RELOC
};

extern const struct target ppc32_target;

reloc_store ppc32_store, ppc32le_store;

// Does at a relocation's place what one of `type` would do with `subject`.
static inline void ppc32_store_as(const struct apply_job *job, const struct elf_reloc *reloc,
                                  enum ppc32_reloc type, uint64_t subject) {
  (job->bases.format.is_big_endian ? ppc32_store : ppc32le_store)(job, reloc, type, reloc->offset,
                                                                  subject);
}

// Whether the whole instruction of a relocation for a 16-bit immediate lies in its section.
static inline bool ppc32_is_in_instruction(const struct refine_job *job,
                                           const struct elf_reloc *reloc) {
  return range_fits(reloc->offset - immediate_offset(job->format), INSTRUCTION_SIZE, job->size);
}

// What the survey finds in an object.
enum ppc32_finding {
  KEEPS_CALLS = 1 << 0, // To __tls_get_addr.
  KEEPS_INITIAL_EXEC = 1 << 1,
  KEEPS_UPPER_TP_OFFSETS = 1 << 2, // Some upper half is not simply added to the thread pointer.
  HAS_REL16 = 1 << 3,              // So it was compiled for the Secure PLT.
  CALLS_THROUGH_PLT = 1 << 4,
};

// attributes.c
void ppc32_merge_attributes(const struct env *env, const struct object_attributes *objects,
                            size_t count, struct output_attributes *output);

// plt.c
struct plt_shape ppc32_plt_shape(const struct options *options, feature_bits features);
void ppc32_write_plt(const struct plt_job *job);
// Whether --bss-plt was given, and no --secure-plt after it.
bool ppc32_wants_old_got(const struct options *options);
// Whether GNU ld would choose the BSS PLT, and so the old GOT, for objects with these findings.
bool ppc32_gnu_wants_old_got(const struct options *options, const uint32_t *findings, size_t count);

// refine.c
uint32_t ppc32_survey(const struct refine_job *job);
void ppc32_refine(const struct refine_job *job);
void ppc32_rewrite(const struct apply_job *job, size_t index);

// small_data.c
extern const char ppc32_small_constants_script[], ppc32_small_data_script[],
    ppc32_small_zeros_script[];
const char *ppc32_common_section_name(const struct options *options,
                                      const struct elf_symbol *symbol);
struct small_area {
  unsigned base_register;
  uint64_t base_addr;
};
// The area that a relocation of BASE_SMALL_AREA counts from.
struct small_area ppc32_small_area(const struct apply_job *job, const struct elf_reloc *reloc);
// Makes the instruction of an SDA21 relocation use the register of the area that `subject` is in.
void ppc32_choose_base_register(const struct apply_job *job, const struct elf_reloc *reloc,
                                uint64_t subject);

// thunk.c
extern const struct thunk_abi ppc32_thunks, ppc32le_thunks;

// tls.c
uint32_t ppc32_survey_tls(const struct refine_job *job);
void ppc32_refine_tls(const struct refine_job *job);
void ppc32_rewrite_tls(const struct apply_job *job, size_t index);
void ppc32_shorten_tp_offsets(const struct apply_job *job);
