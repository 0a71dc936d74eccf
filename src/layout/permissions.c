// What the segments and the stack permit, and the messages about that.
#include "layout/state.h"

void layout_decide_stack(struct layout *layout) {
  const struct env *env = layout->env;
  const struct section_table *table = layout->matches->sections;
  enum choice choice = env->options->layout.execstack, warning = env->run->warn_execstack;
  __typeof__(diag_error) *report = env->run->error_execstack ? diag_error : diag_warning;
  layout->has_executable_stack = choice == CHOICE_YES;
  if (choice == CHOICE_YES && warning == CHOICE_YES)
    report(env->diag, "-z execstack makes the stack executable; drop it, or --warn-execstack");
  for (uint32_t id = 1; id < table->inputs.count && choice == CHOICE_DEFAULT; id++) {
    if (!table->objects[id].wants_executable_stack)
      continue;
    if (warning != CHOICE_NO)
      report(env->diag,
             "%s: %s makes the stack executable; pass -z execstack to confirm that, or "
             "-z noexecstack to refuse it",
             table->inputs.items[id]->name,
             table->objects[id].lacks_stack_note
                 ? "LLVM left out .note.GNU-stack, as it does for trampolines, which"
                 : "its .note.GNU-stack section");
    layout->has_executable_stack = true;
    return;
  }
}

// The flags of a loaded segment of code under --execute-only.
static uint32_t execute_only_flags(const struct layout *layout, const struct segment_plan *plan) {
  const char *data_name = plan->has_segment_table ? "the headers" : NULL;
  vec_each (id, &plan->outputs) {
    const struct output_section *output = layout_output(layout, *id);
    if (output->size && !(output->flags & SHF_EXECINSTR))
      data_name = output->name;
  }
  if (data_name)
    diag_error(layout->env->diag,
               "--execute-only: the code shares a segment with %s; drop --no-rosegment, or give "
               "the code pages of its own in the script",
               data_name);
  return PF_X;
}

// The input section that makes code writable or data executable where no script's author asked for
// it: under the default script, or in .text. 0 if there is none.
static uint32_t find_unasked_rwx(const struct layout *layout, const struct segment_plan *plan) {
  if (layout->env->options->layout.paging == PAGING_NONE || (plan->request && plan->request->flags))
    return 0;
  const struct section *sections = layout->matches->sections->items;
  vec_each (id, &plan->outputs) {
    const struct output_section *output = layout_output(layout, *id);
    if (output_segment_flags(output) != (PF_R | PF_W | PF_X) ||
        !(layout->plan->default_script || text_equal(output->name, ".text")))
      continue;
    bool is_code = text_equal(output->name, ".text") ||
                   !(layout->states[*id].tally.missing_traits & SHF_EXECINSTR);
    for (const uint32_t *at = output->members; at < output->members + output->member_count; at++)
      if (sections[*at].kind != SECTION_SYNTHETIC &&
          (sections[*at].flags & (is_code ? SHF_WRITE : SHF_EXECINSTR)))
        return *at;
  }
  return 0;
}

static void report_rwx(const struct layout *layout, const struct segment_plan *plan) {
  const struct env *env = layout->env;
  const struct options *options = env->options;
  uint32_t cause_id = find_unasked_rwx(layout, plan);
  if (!env->run->error_rwx_segments && env->run->warn_rwx_segments != CHOICE_YES &&
      (env->run->warn_rwx_segments == CHOICE_NO || !cause_id))
    return;
  const char *cause = "";
  if (cause_id)
    cause = text_format(env->arena,
                        ": %s makes %s both writable and executable; correct that section's "
                        "flags, or pass --no-warn-rwx-segments",
                        section_describe(env, layout->matches->sections, cause_id),
                        placement_output(&layout->placement, cause_id)->name);
  (env->run->error_rwx_segments ? diag_error : diag_warning)(
      env->diag, "%s has a LOAD segment with RWX permissions%s", options->output.path, cause);
}

// The target's `encoding_flag`, if the segment has code and all of it is so marked.
static uint32_t encoding_of(const struct layout *layout, const struct segment_plan *plan) {
  uint32_t flag = plan->flags & PF_X ? layout->env->target->sections.encoding_flag : 0;
  vec_each (id, &plan->outputs)
    if (layout_output(layout, *id)->flags & SHF_EXECINSTR)
      flag &= layout_output(layout, *id)->flags;
  return flag;
}

uint32_t layout_segment_flags(struct layout *layout, const struct segment_plan *plan) {
  uint32_t flags = plan->flags;
  if (plan->request && plan->request->flags)
    flags = layout_evaluate_number(layout, plan->request->flags);
  else if (plan->type == PT_GNU_STACK)
    flags = PF_R | PF_W | (layout->has_executable_stack ? PF_X : 0);
  else if (layout->env->options->layout.execute_only && plan->type == PT_LOAD &&
           flags == (PF_R | PF_X))
    flags = execute_only_flags(layout, plan);
  if (plan->type == PT_LOAD && (flags & PF_W) && (flags & PF_X))
    report_rwx(layout, plan);
  return flags | encoding_of(layout, plan);
}
