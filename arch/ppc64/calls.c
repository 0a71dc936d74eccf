// Calls, and what they do about r2, the TOC pointer.
//
// A function that uses the TOC has two entry points. The global one, which is its address, works r2
// out from r12, where the caller has put that address. The local one, a few bytes on, takes r2 as
// it is. The top bits of st_other give the distance, or say that the function needs no TOC: 0 if it
// keeps r2, and 1 if it may change it, as PC-relative code does. So:
//
//   callee              from a caller with a TOC           from one without (@notoc)
//   keeps r2            directly                           directly
//   may change r2       a thunk saves r2                   directly
//   uses the TOC        to the local entry point           a thunk sets r12
//   in the PLT          the stub saves r2                  to the stub's entry for Power10
//
// Where r2 is saved, the nop that the compiler left after the call becomes the load that restores
// it. A tail call never saves r2: the frame is its caller's, which may hold another module's r2.
#include "arch/ppc64/internal.h"
#include "options/options.h"

enum { KEEPS_TOC = 0, CHANGES_TOC = 1, NEAREST_LOCAL_ENTRY = 2, FARTHEST_LOCAL_ENTRY = 6 };

bool ppc64_allows_power10_stubs(const struct options *options) {
  bool allows = true;
  vec_each (word, &options->machine.words)
    if (text_after(*word, "--power10-stubs") || text_equal(*word, "--no-power10-stubs"))
      allows = !text_after(*word, "--no-") && !text_equal(*word, "--power10-stubs=no");
  return allows;
}

uint32_t ppc64_survey_call(const struct elf_reloc *reloc) {
  switch (reloc->type) {
  case PPC64_REL24_NOTOC:
    return HAS_CALLS_WITHOUT_TOC | HAS_POWER10_CALLS;
  case PPC64_REL24_P9NOTOC:
  case PPC64_PLT_PCREL34_NOTOC:
  case PPC64_PLTCALL_NOTOC:
    return HAS_CALLS_WITHOUT_TOC;
  default:
    return 0;
  }
}

static bool is_tail_call(const uint8_t *section, const struct elf_reloc *call) {
  return !(read_le32(section + call->offset) & LINK_BIT);
}

static bool has_room_to_restore(const uint8_t *section, uint64_t size,
                                const struct elf_reloc *call) {
  if (!range_fits(call->offset + INSTRUCTION_SIZE, INSTRUCTION_SIZE, size))
    return false;
  uint32_t next = read_le32(section + call->offset + INSTRUCTION_SIZE);
  return next == NOP || next == RESTORE_TOC;
}

// Compilers leave the nop out where they take it that the callee in their own file is the one that
// will run: in a recursion, and anywhere without -fPIC. It then shares the caller's TOC.
static bool is_in_own_object(const struct refine_job *job, const struct elf_reloc *call) {
  return job->symbols[call->symbol_index].section_index != SHN_UNDEF;
}

static uint8_t plan_call_to_plt(const struct refine_job *job, const struct elf_reloc *call) {
  if (!lacks_toc(call->type))
    return has_room_to_restore(job->bytes, job->size, call) || is_in_own_object(job, call)
               ? ACTION_PLT
               : ACTION_ERROR_TARGET;
  *job->wants_thunks |=
      call->type == PPC64_REL24_P9NOTOC || !ppc64_allows_power10_stubs(job->options);
  return ACTION_PLT;
}

static uint8_t plan_direct_call(const struct refine_job *job, const struct elf_reloc *call) {
  unsigned entry = job->marks_of(job, call) >> STO_PPC64_LOCAL_BIT;
  if (entry == KEEPS_TOC || (entry == CHANGES_TOC && lacks_toc(call->type)))
    return ACTION_DIRECT;
  if (entry > FARTHEST_LOCAL_ENTRY)
    return ACTION_ERROR_CODE_SEQUENCE;
  if (entry != CHANGES_TOC && !lacks_toc(call->type))
    return CALL_LOCAL_ENTRY + entry - NEAREST_LOCAL_ENTRY;
  if (entry == CHANGES_TOC && !has_room_to_restore(job->bytes, job->size, call))
    return ACTION_ERROR_TARGET;
  if (entry == CHANGES_TOC && is_tail_call(job->bytes, call))
    return ACTION_DIRECT;
  *job->wants_thunks = true;
  return entry == CHANGES_TOC ? CALL_SAVING_TOC : CALL_GLOBAL_ENTRY;
}

// Nothing restores r2 after a tail call, and the way through the PLT can change it: lazy binding
// reloads it from the frame, and an interposed function sets its own.
static bool must_bypass_plt(const struct refine_job *job, const struct elf_reloc *call) {
  return !lacks_toc(call->type) && is_tail_call(job->bytes, call) &&
         job->definition_of(job, call) == DEFINITION_IN_SECTION;
}

void ppc64_refine_call(const struct refine_job *job, size_t index) {
  const struct elf_reloc *call = &job->relocs[index];
  uint8_t *action = &job->actions[index];
  if (*action == ACTION_DIRECT || (*action == ACTION_PLT && must_bypass_plt(job, call)))
    *action = plan_direct_call(job, call);
  else if (*action == ACTION_PLT)
    *action = plan_call_to_plt(job, call);
  else if (*action == ACTION_CALL_NOTHING && !call->symbol_index)
    refine_unrelax(job, index); // Its destination is a number.
  if (call->type == PPC64_REL14)
    *job->wants_thunks = true;
}

static int64_t stub_entry(const uint8_t *section, const struct elf_reloc *call) {
  if (lacks_toc(call->type))
    return STUB_POWER10_ENTRY;
  return is_tail_call(section, call) ? STUB_TAIL_ENTRY : STUB_TOC_ENTRY;
}

int64_t ppc64_entry_offset(const uint8_t *section, const struct elf_reloc *call,
                           enum reloc_action action) {
  if (action == ACTION_PLT)
    return stub_entry(section, call) - STUB_GLOBAL_ENTRY;
  unsigned step = action - CALL_LOCAL_ENTRY;
  return step <= FARTHEST_LOCAL_ENTRY - NEAREST_LOCAL_ENTRY ? INSTRUCTION_SIZE << step : 0;
}

// Nothing comes back to a tail call, and other code may run into the nop after it.
static void restore_toc_after(const struct apply_job *job, const struct elf_reloc *call) {
  if (!is_tail_call(job->bytes, call) && has_room_to_restore(job->bytes, job->size, call))
    write_le32(job->bytes + call->offset + INSTRUCTION_SIZE, RESTORE_TOC);
}

static bool needs_thunk(const struct apply_job *job, const struct elf_reloc *call,
                        unsigned action) {
  if (action != ACTION_PLT)
    return action == CALL_SAVING_TOC || action == CALL_GLOBAL_ENTRY;
  return call->type == PPC64_REL24_P9NOTOC ||
         (call->type == PPC64_REL24_NOTOC && !(job->bases.features & HAS_POWER10_CALLS));
}

void ppc64_rewrite_call(const struct apply_job *job, size_t index) {
  const struct elf_reloc *call = &job->relocs[index];
  unsigned action = job->actions[index];
  if (action == ACTION_CALL_NOTHING) {
    write_le32(job->bytes + call->offset, NOP);
    return;
  }
  // A branch that has been given its thunk does not come here with such an action.
  if (needs_thunk(job, call, action)) {
    job->report(job, call, FAULT_INSTRUCTION, 0);
    return;
  }
  uint64_t subject = action == ACTION_PLT ? job->subject_value(job, call, ACTION_PLT)
                                          : job->table.values[call->symbol_index];
  ppc64_store(job, call, call->type, call->offset,
              subject + (uint64_t)(call->addend + ppc64_entry_offset(job->bytes, call, action)));
  if (action == CALL_THEN_RESTORE_TOC || (action == ACTION_PLT && !lacks_toc(call->type)))
    restore_toc_after(job, call);
}
