// What the files of the PPC64LE target share.
#pragma once

#include "arch/ppc64/code.h"

enum ppc64_reloc {
#define RELOC(name, number, ...) PPC64_##name = number,
#include "arch/ppc64/relocs.def"
#undef RELOC
};

reloc_store ppc64_store;

// What the survey finds in an object. The output's features are those of all its objects.
enum finding {
  // Some code is not as the ABI has it, so no sequence of that kind may be rewritten.
  KEEPS_TLS_CALLS = 1 << 0,
  KEEPS_INITIAL_EXEC = 1 << 1,
  KEEPS_UPPER_HALVES = 1 << 2,
  KEEPS_TOC_LOADS = 1 << 3,
  KEEPS_GOT_LOADS = 1 << 4,

  HAS_SMALL_MODEL = 1 << 5, // It reaches its .toc with 16 bits.
  HAS_CALLS_WITHOUT_TOC = 1 << 6,
  HAS_POWER10_CALLS = 1 << 7,
  NEEDS_WHOLE_TOC = 1 << 8, // Its code may get from one word of its .toc to another.
};

enum ppc64_action {
  // A call that skips 4 bytes of its callee. The next four skip 8, 16, 32 and 64.
  CALL_LOCAL_ENTRY = ACTION_TARGET,
  // These two need a thunk.
  CALL_SAVING_TOC = CALL_LOCAL_ENTRY + 5,
  CALL_GLOBAL_ENTRY,
  CALL_THEN_RESTORE_TOC, // To a thunk that saves r2, or leads to code that does.

  // An access relative to the TOC pointer. These two can be added to the first.
  TOC_ACCESS = ACTION_TARGET + 8,
  MAY_DROP_UPPER_HALF = 1,
  MAY_SKIP_LOAD = 2,

  CHECKED_IMMEDIATE = TOC_ACCESS + 4, // Its range depends on its instruction.
};

// calls.c
uint32_t ppc64_survey_call(const struct elf_reloc *reloc);
void ppc64_refine_call(const struct refine_job *job, size_t index);
void ppc64_rewrite_call(const struct apply_job *job, size_t index);
bool ppc64_allows_power10_stubs(const struct options *options);

static inline bool lacks_toc(uint32_t branch_type) {
  return branch_type == PPC64_REL24_NOTOC || branch_type == PPC64_REL24_P9NOTOC;
}

static inline bool is_relative_branch(uint32_t type) {
  return type == PPC64_REL24 || type == PPC64_REL14 || lacks_toc(type);
}

// From a call's subject to the entry point that it uses.
int64_t ppc64_entry_offset(const uint8_t *section, const struct elf_reloc *call,
                           enum reloc_action action);

// immediates.c
void ppc64_refine_immediate(const struct refine_job *job, size_t index);
void ppc64_store_immediate(const struct apply_job *job, size_t index);

// plt.c
// Where each kind of caller enters a stub. The stub's address is that of its global entry point.
enum { STUB_TOC_ENTRY = 0, STUB_TAIL_ENTRY = 4, STUB_GLOBAL_ENTRY = 20, STUB_POWER10_ENTRY = 32 };
struct plt_shape ppc64_plt_shape(const struct options *options, feature_bits features);
void ppc64_write_plt(const struct plt_job *job);

// routines.c
enum { ROUTINES_SIZE = 680 };
extern const struct routines_abi ppc64_routines;

// thunk.c
extern const struct thunk_abi ppc64_thunks;

// tls.c
uint32_t ppc64_survey_tls(const struct refine_job *job);
void ppc64_refine_tls(const struct refine_job *job, size_t index);
void ppc64_rewrite_tls(const struct apply_job *job, size_t index);

// toc.c
uint32_t ppc64_survey_toc(const struct refine_job *job, const struct elf_reloc *reloc);
// The action for the accesses of the job's object, or ACTION_DIRECT if they stay as they are.
uint8_t ppc64_toc_action(const struct refine_job *job);
void ppc64_refine_got_load(const struct refine_job *job, size_t index);
void ppc64_rewrite_toc_access(const struct apply_job *job, size_t index);
void ppc64_rewrite_got_load(const struct apply_job *job, size_t index);

// refine.c
uint32_t ppc64_survey(const struct refine_job *job);
void ppc64_refine(const struct refine_job *job);
void ppc64_rewrite(const struct apply_job *job, size_t index);
