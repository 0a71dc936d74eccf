// With --emit-relocs the output's relocations must describe the code as it is after relaxation.
// That of a relaxed or swallowed instruction becomes NONE, unless the rewrite says here what it
// has stored. Without the option these do nothing.
#pragma once

#include "target/apply_job.h"

// `reloc` is one of the job's own, and `now` names a symbol of the same file.
static inline void restate(const struct apply_job *job, const struct elf_reloc *reloc,
                           struct elf_reloc now) {
  if (UNLIKELY(job->kept_relocs))
    job->kept_relocs[reloc - job->relocs] = now;
}

// With the same symbol and addend.
static inline void restate_as(const struct apply_job *job, const struct elf_reloc *reloc,
                              uint32_t type, uint64_t offset) {
  struct elf_reloc now = *reloc;
  now.type = type;
  now.offset = offset;
  restate(job, reloc, now);
}

static inline void restate_as_none(const struct apply_job *job, const struct elf_reloc *reloc) {
  restate(job, reloc, (struct elf_reloc){.offset = reloc->offset});
}
