// Corrections to the core's plan. Hexagon's ABI defines no relaxation, so all are declined.
#include "arch/hexagon/internal.h"

static const struct reloc_type *row_at(const struct refine_job *job, size_t index) {
  return &hexagon_target.relocs.types[job->relocs[index].type];
}

// Whether a branch to an undefined weak function is redirected. An extended branch needs no help to
// reach address 0, and one without a symbol has a number for its destination.
static bool skips_to_next_packet(const struct refine_job *job, size_t index) {
  return job->actions[index] == ACTION_CALL_NOTHING && job->relocs[index].symbol_index &&
         row_at(job, index)->range.span != UINT64_MAX;
}

// Only non-PIC code counts from gp or _MSG_BASE_, or holds the absolute address of an initial-exec
// slot. The loader can patch none of those instructions.
static bool needs_fixed_address(const struct reloc_type *row) {
  return row->base == BASE_SMALL_DATA || row->base == BASE_TARGET ||
         (row->subject == SUBJECT_GOT_TP_OFFSET && row->base == BASE_ZERO);
}

// One type of extender serves both add(pc, ##data) and long branches, which may go through the
// PLT. The two halves of an operand must mean the same address.
static void follow_branch(const struct refine_job *job, size_t extender, size_t neighbour) {
  if (neighbour < job->reloc_count && row_at(job, neighbour)->subject == SUBJECT_CALL &&
      job->relocs[neighbour].offset == job->relocs[extender].offset + INSTRUCTION_SIZE)
    job->actions[extender] = (uint8_t)reloc_action_unrelaxed(job->actions[neighbour]);
}

void hexagon_refine(const struct refine_job *job) {
  for (size_t i = 0; i < job->reloc_count; i++) {
    if (!skips_to_next_packet(job, i))
      refine_unrelax(job, i);
    if (job->is_pic && needs_fixed_address(row_at(job, i)))
      job->actions[i] = ACTION_ERROR_NEEDS_PIC;
    if (job->relocs[i].type == HEXAGON_B32_PCREL_X) {
      follow_branch(job, i, i - 1);
      follow_branch(job, i, i + 1);
    }
  }
}
