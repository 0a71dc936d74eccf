#include "plan/orphans.h"

#include "target/target.h"

// Orphans of one class go together, in the order of the inputs.
enum orphan_class {
  CLASS_NOTE,
  CLASS_RELOCS,
  CLASS_LARGE_CODE,
  CLASS_CODE,
  CLASS_LARGE_READ_ONLY,
  CLASS_READ_ONLY,
  CLASS_TLS_DATA,
  CLASS_TLS_ZEROS,
  CLASS_DATA,
  CLASS_LARGE_DATA,
  CLASS_ZEROS,
  CLASS_LARGE_ZEROS,
  CLASS_NOT_LOADED,
  CLASS_DEBUG,
  CLASS_COUNT,
};

// If the script has a section of one of these names, the class follows it.
static const char *const usual_hosts[CLASS_COUNT][2] = {
    [CLASS_NOTE] = {".note.gnu.build-id", ".interp"},
    [CLASS_RELOCS] = {".rela.dyn", ".rel.dyn"},
    [CLASS_LARGE_CODE] = {".ltext", ".text"},
    [CLASS_CODE] = {".text"},
    [CLASS_LARGE_READ_ONLY] = {".lrodata", ".rodata"},
    [CLASS_READ_ONLY] = {".rodata"},
    [CLASS_TLS_DATA] = {".tdata"},
    [CLASS_TLS_ZEROS] = {".tbss", ".tdata"},
    [CLASS_DATA] = {".data"},
    [CLASS_LARGE_DATA] = {".ldata", ".data"},
    [CLASS_ZEROS] = {".bss"},
    [CLASS_LARGE_ZEROS] = {".lbss", ".bss"},
    [CLASS_NOT_LOADED] = {".comment"},
};

// The sections as a list in which each is linked to the one that follows it at once. Only orphans
// are ever linked to.
struct placer {
  const struct plan *plan;
  const struct output_summary *summaries;
  uint32_t large_flag;
  uint32_t *followers;         // By output id. Entry 0 starts the orphans that come first of all.
  uint32_t tails[CLASS_COUNT]; // The last orphan of each class.
};

static enum orphan_class class_of(const struct placer *placer, uint32_t id) {
  const struct output_summary *summary = &placer->summaries[id];
  uint32_t traits = summary->traits;
  bool is_large = traits & placer->large_flag;
  if (!(traits & SHF_ALLOC))
    return text_after(placer->plan->outputs.items[id].syntax->name, ".debug") ? CLASS_DEBUG
                                                                              : CLASS_NOT_LOADED;
  if (summary->type == SHT_NOTE)
    return CLASS_NOTE;
  if (traits & SHF_TLS)
    return traits & TRAIT_CONTENTS ? CLASS_TLS_DATA : CLASS_TLS_ZEROS;
  if (!(traits & TRAIT_CONTENTS))
    return is_large ? CLASS_LARGE_ZEROS : CLASS_ZEROS;
  if (traits & SHF_WRITE)
    return is_large ? CLASS_LARGE_DATA : CLASS_DATA;
  if (summary->type == SHT_RELA || summary->type == SHT_REL)
    return CLASS_RELOCS;
  if (traits & SHF_EXECINSTR)
    return is_large ? CLASS_LARGE_CODE : CLASS_CODE;
  return is_large ? CLASS_LARGE_READ_ONLY : CLASS_READ_ONLY;
}

// The last section so far whose traits agree with `wanted` in the bits of `mask`, and that has
// `type` unless that is SHT_NULL. 0 if there is none.
static uint32_t last_alike(const struct placer *placer, uint32_t type, uint32_t wanted,
                           uint32_t mask) {
  uint32_t found = 0;
  const step_vec *steps = &placer->plan->steps;
  for (size_t i = 0; i <= steps->count; i++) {
    if (i > 0 && steps->items[i - 1].kind != STATEMENT_OUTPUT)
      continue;
    for (uint32_t id = i ? steps->items[i - 1].id : placer->followers[0]; id;
         id = placer->followers[id]) {
      const struct output_summary *summary = &placer->summaries[id];
      if (summary->has_contents && !((summary->traits ^ wanted) & mask) &&
          (!type || summary->type == type))
        found = id;
    }
  }
  return found;
}

static uint32_t most_similar(const struct placer *placer, uint32_t type, uint32_t traits) {
  enum { LOADED = SHF_ALLOC | TRAIT_CONTENTS, KIND = LOADED | SHF_TLS };
  uint32_t found = last_alike(placer, type, traits, KIND | SHF_WRITE | SHF_EXECINSTR);
  if (found)
    return found;
  if (traits & SHF_TLS) {
    found = last_alike(placer, SHT_NULL, KIND, KIND);
    return found ? found : last_alike(placer, SHT_NULL, LOADED, KIND);
  }
  if (!(traits & TRAIT_CONTENTS))
    return last_alike(placer, type, traits, SHF_ALLOC);
  if (traits & SHF_EXECINSTR)
    return last_alike(placer, type, traits, KIND | SHF_EXECINSTR);
  return last_alike(placer, type, traits, traits & SHF_WRITE ? KIND : KIND | SHF_WRITE);
}

// A name counts for nothing if the section is of another kind, such as a .comment that is loaded.
static uint32_t usual_host(const struct placer *placer, enum orphan_class class, uint32_t traits) {
  for (size_t i = 0; i < COUNT_OF(usual_hosts[0]) && usual_hosts[class][i]; i++) {
    uint32_t id = plan_find_output(placer->plan, usual_hosts[class][i]);
    const struct plan_output *output = &placer->plan->outputs.items[id];
    const struct output_summary *summary = &placer->summaries[id];
    if (!output->is_disabled && output->origin == ORIGIN_SCRIPT &&
        (!summary->has_contents || !((summary->traits ^ traits) & SHF_ALLOC)))
      return id;
  }
  return 0;
}

// The section that the first orphan of a class follows. 0 puts it before all.
static uint32_t choose_host(const struct placer *placer, enum orphan_class class,
                            const struct output_summary *orphan) {
  // There is one TLS segment, with its data before its zeros.
  if (class == CLASS_TLS_ZEROS && placer->tails[CLASS_TLS_DATA] &&
      !plan_find_output(placer->plan, ".tbss"))
    return placer->tails[CLASS_TLS_DATA];
  uint32_t host = usual_host(placer, class, orphan->traits);
  if (!host)
    host = most_similar(placer, orphan->type, orphan->traits);
  return host ? host : most_similar(placer, SHT_NULL, orphan->traits);
}

static void add_chain(const struct placer *placer, uint32_t id, step_vec *steps) {
  for (; id; id = placer->followers[id])
    vec_push(steps, (struct step){STATEMENT_OUTPUT, id, NULL});
}

static bool sets_dot(const struct step *step) {
  return step->kind == STATEMENT_ASSIGNMENT && !step->statement->assignment.name;
}

// Symbols after a section are taken to mark its end, and an assignment to the location counter to
// begin the next loaded section. Orphans go between the two. Returns the index of the step that
// they precede, searching from `at`.
static size_t insertion_point(const struct placer *placer, size_t at) {
  const step_vec *steps = &placer->plan->steps;
  size_t first_move = SIZE_MAX;
  for (; at < steps->count; at++) {
    const struct step *step = &steps->items[at];
    if (sets_dot(step))
      first_move = min_u64(first_move, at);
    if (step->kind != STATEMENT_OUTPUT || step->statement->output->overlay == OVERLAY_LATER)
      continue;
    const struct output_summary *next = &placer->summaries[step->id];
    bool may_be_loaded = !next->has_contents || (next->traits & SHF_ALLOC);
    return may_be_loaded ? min_u64(first_move, at) : at;
  }
  return at;
}

static bool is_group(const struct placer *placer, uint32_t id) {
  return placer->summaries[id].type == SHT_GROUP &&
         placer->plan->outputs.items[id].origin == ORIGIN_ORPHAN;
}

static step_vec merge_steps(const struct placer *placer, const id_vec *last) {
  const step_vec *described = &placer->plan->steps;
  step_vec steps = {0};
  id_vec waiting = {0};
  size_t due_at = 0;
  // Orphans with nothing to follow start where the script's first section would.
  while (due_at < described->count && described->items[due_at].kind != STATEMENT_OUTPUT)
    due_at++;
  vec_push(&waiting, 0);
  // ELF wants the header of a group before those of its members.
  for (uint32_t id = 1; id < placer->plan->outputs.count; id++)
    if (is_group(placer, id))
      vec_push(&steps, (struct step){STATEMENT_OUTPUT, id, NULL});
  for (size_t i = 0; i <= described->count; i++) {
    if (i == due_at) {
      vec_each (host, &waiting)
        add_chain(placer, placer->followers[*host], &steps);
      waiting.count = 0;
    }
    if (i == described->count)
      break;
    struct step step = described->items[i];
    vec_push(&steps, step);
    if (step.kind == STATEMENT_OUTPUT && placer->followers[step.id]) {
      due_at = insertion_point(placer, i + 1);
      vec_push(&waiting, step.id);
    }
  }
  vec_each (id, last)
    vec_push(&steps, (struct step){STATEMENT_OUTPUT, *id, NULL});
  vec_free(&waiting);
  return steps;
}

step_vec orphans_place(const struct env *env, const struct plan *plan,
                       const struct output_summary *summaries, uint32_t *hosts) {
  struct placer placer = {.plan = plan,
                          .summaries = summaries,
                          .large_flag = env->target->large_section_flag,
                          .followers = arena_array(env->arena, uint32_t, plan->outputs.count)};
  id_vec last = {0};
  for (uint32_t id = 1; id < plan->outputs.count; id++) {
    enum output_origin origin = plan->outputs.items[id].origin;
    if (origin == ORIGIN_SCRIPT || is_group(&placer, id))
      continue;
    enum orphan_class class = class_of(&placer, id);
    uint32_t host = placer.tails[class];
    if (!host && class == CLASS_NOT_LOADED)
      host = usual_host(&placer, class, 0);
    // One that --section-start places must not take the sections after it along.
    if (origin == ORIGIN_SYMBOL_TABLE || (class >= CLASS_NOT_LOADED && !host) ||
        !summaries[id].has_contents || plan->outputs.items[id].address) {
      vec_push(&last, id);
      continue;
    }
    if (!host)
      host = choose_host(&placer, class, &summaries[id]);
    placer.followers[id] = placer.followers[host];
    placer.followers[host] = id;
    placer.tails[class] = id;
    hosts[id] = plan->outputs.items[host].origin == ORIGIN_ORPHAN ? hosts[host] : host;
  }
  step_vec steps = merge_steps(&placer, &last);
  vec_free(&last);
  return steps;
}
