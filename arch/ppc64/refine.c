// Hands each relocation to the file that knows its kind, in the survey, the review and the rewrite.
#include "arch/ppc64/internal.h"

uint32_t ppc64_survey(const struct refine_job *job) {
  uint32_t findings = ppc64_survey_tls(job);
  for (const struct elf_reloc *reloc = job->relocs; reloc < job->relocs + job->reloc_count; reloc++)
    findings |= ppc64_survey_call(reloc) | ppc64_survey_toc(job, reloc);
  return findings;
}

static bool is_tls_relaxation(unsigned action) {
  return action >= ACTION_RELAX_GD_TO_IE && action <= ACTION_RELAX_IE_TO_LE;
}

static bool is_half_of_toc_access(uint32_t type) {
  return type == PPC64_TOC16_HA || type == PPC64_TOC16_LO || type == PPC64_TOC16_LO_DS;
}

void ppc64_refine(const struct refine_job *job) {
  uint8_t toc_action = ppc64_toc_action(job);
  for (size_t i = 0; i < job->reloc_count; i++) {
    uint32_t type = job->relocs[i].type;
    unsigned action = job->actions[i] & ACTION_MASK;
    if (is_relative_branch(type))
      ppc64_refine_call(job, i);
    else if (is_half_of_toc_access(type) && action == ACTION_DIRECT)
      job->actions[i] |= toc_action;
    else if (type == PPC64_ADDR16 && action == ACTION_DIRECT)
      ppc64_refine_immediate(job, i);
    else if (action == ACTION_RELAX_GOT)
      ppc64_refine_got_load(job, i);
    else if (is_tls_relaxation(action))
      ppc64_refine_tls(job, i);
    else if (type == PPC64_TOC && job->is_pic)
      job->actions[i] = ACTION_ERROR_NEEDS_PIC;
  }
}

void ppc64_rewrite(const struct apply_job *job, size_t index) {
  unsigned action = job->actions[index] & ACTION_MASK;
  if (action == CHECKED_IMMEDIATE)
    ppc64_store_immediate(job, index);
  else if (action >= TOC_ACCESS)
    ppc64_rewrite_toc_access(job, index);
  else if (action == ACTION_RELAX_GOT)
    ppc64_rewrite_got_load(job, index);
  else if (is_tls_relaxation(action))
    ppc64_rewrite_tls(job, index);
  else
    ppc64_rewrite_call(job, index);
}
