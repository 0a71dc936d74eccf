#include "scan/stray_code.h"

#include "base/pool.h"
#include "input/survey.h"
#include "options/options.h"
#include "target/target.h"

enum { SECTIONS_PER_TASK = 4096 };

struct adopting {
  const struct env *env;
  struct section_table *sections;
};

// Instructions in loaded data work as they are, and only lack GNU ld's short forms.
static bool may_be_stray(const struct env *env, const struct section *section) {
  if (!section->reloc_count || section->kind != SECTION_PLAIN || !section->data ||
      (section->flags & SHF_COMPRESSED))
    return false;
  return section_is_loaded(section)
             ? !(section->flags & SHF_EXECINSTR) && env->options->policy.makes_gnu_image
             : !survey_is_debug_name(section->name);
}

static bool has_instructions(const struct env *env, const struct elf_reloc *relocs, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (env->target->shrink->needs_code(relocs[i].type))
      return true;
  return false;
}

static void adopt_range(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct adopting *adopting = context;
  const struct env *env = adopting->env;
  elf_reloc_vec scratch = {0};
  for (uint32_t id = (uint32_t)begin; id < end; id++) {
    struct section *section = &writable(adopting->sections->items)[id];
    if (!may_be_stray(env, section))
      continue;
    const struct elf_reloc *relocs =
        section_relocs(env, adopting->sections, id, section->data, &scratch);
    if (!relocs || !has_instructions(env, relocs, section->reloc_count))
      continue;
    if (!section->relocs)
      section->relocs = arena_copy(env->arena, relocs, section->reloc_count, sizeof *relocs);
    // Garbage collection spares what is not loaded.
    section->flags |= SHF_ALLOC | SHF_EXECINSTR | (section_is_loaded(section) ? 0 : SHF_GNU_RETAIN);
  }
  vec_free(&scratch);
}

void stray_code_adopt(const struct env *env, struct section_table *sections) {
  if (env->target->shrink && env->options->policy.edits_code)
    pool_for_ranges(env->pool, sections->count, SECTIONS_PER_TASK, adopt_range,
                    &(struct adopting){env, sections});
}
