#include "plan/match.h"

#include "base/atomic.h"
#include "base/collect.h"
#include "options/options.h"
#include "plan/checks.h"
#include "plan/rule_index.h"
#include "script/glob_set.h"
#include "symbols/exports.h"
#include "target/target.h"

enum { SECTIONS_PER_TASK = 2048 };

struct matcher {
  const struct env *env;
  struct plan *plan;
  const struct section_table *sections;
  struct rule_index *index;
  // KEEP also protects what an earlier rule takes. NULL if the default script has the only rules.
  struct rule_index *keep_index;
  struct glob_set unique_patterns;
  id_vec unloaded_roots;
  bool keeps_start_up;
  bool joins_unwind_index;  // GNU ld leaves its orphans apart, where no unwinder can search them.
  bool finds_orphan_arrays; // An orphan .init_array or the like will be run.
  uint32_t *output_ids, *rule_ids, *traits;
  uint8_t *is_kept;
  uint32_t *output_traits; // By output id: what any of its sections has.
  uint8_t *has_orphans;    // By task.
  // The rules for orphans, by name: [0] without SHF_ALLOC, [1] with it.
  struct str_map orphan_rules[2];
};

static uint32_t traits_of(const struct section *section) {
  return (section->flags & ~TRAIT_BITS) | (section->type != SHT_NOBITS ? TRAIT_CONTENTS : 0) |
         (section->type == SHT_PROGBITS ? TRAIT_PROGBITS : 0) |
         (section->kind == SECTION_SYNTHETIC ? TRAIT_SYNTHETIC : 0);
}

static bool is_symbol_table(size_t id) {
  return id >= SYNTHETIC_SYMTAB && id <= SYNTHETIC_STRTAB;
}

// For --unique=PATTERN, and for the groups that -r passes on.
static bool must_stay_apart(const struct matcher *matcher, const struct section *section) {
  const struct options *options = matcher->env->options;
  if (options->policy.keeps_groups && (section->type == SHT_GROUP || (section->flags & SHF_GROUP)))
    return true;
  return options->sections.unique_patterns.count &&
         glob_set_match(&matcher->unique_patterns, str_from(section->name));
}

// The flags in which orphans of one name must agree to be joined. With -r, they are all that tell
// the final link how to treat a section. Otherwise, only SHF_GNU_MBIND.
static uint32_t flags_to_preserve(const struct options *options, const struct section *section) {
  uint32_t flags = SHF_MASKOS | SHF_MASKPROC | SHF_OS_NONCONFORMING | SHF_TLS;
  return section->flags & (options->policy.joins_sections ? SHF_GNU_MBIND : flags);
}

static void assign(const struct matcher *matcher, size_t id, uint32_t rule_id, bool is_kept) {
  const struct plan_rule *rule = &matcher->plan->rules.items[rule_id];
  matcher->rule_ids[id] = rule_id;
  matcher->output_ids[id] = rule->output_id;
  matcher->is_kept[id] = is_kept;
  const struct section *section = &matcher->sections->items[id];
  matcher->traits[id] = traits_of(section) | (is_kept ? TRAIT_KEPT : 0) |
                        (section->name[0] != '.' ? TRAIT_UNDOTTED : 0);
  relaxed_or(&matcher->output_traits[rule->output_id], matcher->traits[id]);
}

// Corrects the rule of a synthetic section: scripts are written for GNU ld, whose own differ.
static uint32_t revise_for_synthetic(const struct matcher *matcher, unsigned worker, size_t id,
                                     uint32_t rule_id) {
  const struct plan *plan = matcher->plan;
  uint32_t output_id = plan->rules.items[rule_id].output_id;
  // The linker's .comment must not get into the image through a pattern such as *(*).
  if (id == SYNTHETIC_COMMENT && output_id &&
      !text_equal(plan->outputs.items[output_id].syntax->name, ".comment"))
    return RULE_NONE;
  // Secure gateways go only in the output section of their own name. GNU ld puts them at its end.
  if (id == SYNTHETIC_GATEWAYS)
    return plan->policy->reads_lld_scripts && output_id &&
                   output_id == plan_find_output(plan, matcher->sections->items[id].name)
               ? rule_id
               : RULE_NONE;
  // lld keeps a static executable's relocations for signed pointers and IFUNCs in .rela.dyn.
  const struct section *items = matcher->sections->items;
  if ((id == SYNTHETIC_DYNAMIC_RELOCS || id == SYNTHETIC_IFUNC_RELOCS) && rule_id == RULE_NONE &&
      text_equal(items[SYNTHETIC_DYNAMIC_RELOCS].name, items[SYNTHETIC_IFUNC_RELOCS].name)) {
    struct section renamed = items[id];
    renamed.name = ".rela.dyn";
    rule_id =
        rule_index_find(matcher->index, worker, section_file(matcher->sections, id), &renamed);
    return plan->rules.items[rule_id].output_id ? rule_id : RULE_NONE;
  }
  if (id != SYNTHETIC_DYNAMIC_RELOCS || rule_id != RULE_NONE)
    return rule_id;
  // GNU ld names dynamic relocations after the section that they change.
  static const char *const changed[] = {".data", ".data.rel.ro", ".got", ".rodata", ".text"};
  struct section renamed = matcher->sections->items[id];
  for (size_t i = 0; i < COUNT_OF(changed); i++) {
    char name[sizeof ".rela.data.rel.ro"];
    snprintf(name, sizeof name, ".rel%s%s", matcher->env->target->has_addends ? "a" : "",
             changed[i]);
    renamed.name = name;
    rule_id =
        rule_index_find(matcher->index, worker, section_file(matcher->sections, id), &renamed);
    if (plan->rules.items[rule_id].output_id)
      return rule_id;
  }
  return RULE_NONE;
}

bool match_is_for_start_up(const char *name) {
  return text_equal(name, ".init") || text_equal(name, ".fini") || text_equal(name, ".jcr") ||
         text_after(name, ".ctors") || text_after(name, ".dtors") ||
         text_after(name, ".init_array") || text_after(name, ".fini_array");
}

static bool is_kept_anyway(const struct matcher *matcher, unsigned worker, size_t id) {
  const struct section *section = &matcher->sections->items[id];
  if (matcher->keeps_start_up && match_is_for_start_up(section->name))
    return true;
  return matcher->keep_index &&
         rule_index_find(matcher->keep_index, worker, section_file(matcher->sections, id), section);
}

// Whether a kept section that is discarded or not loaded keeps what it refers to alive. Unwind
// tables and SHF_LINK_ORDER sections never do: they only point back at the code that they describe.
// lld follows no relocation of a section without SHF_ALLOC.
static bool is_unloaded_root(const struct matcher *matcher, size_t id) {
  const struct section *section = &matcher->sections->items[id];
  bool leads_on = section->reloc_count || (section->flags & SHF_GROUP);
  if (!leads_on || section->linked_id || section_is_unwind_table(section))
    return false;
  return section_is_loaded(section) ? !matcher->output_ids[id] && matcher->rule_ids[id] != RULE_NONE
                                    : !matcher->plan->policy->reads_lld_scripts;
}

static void match_range(void *context, size_t begin, size_t end, unsigned worker,
                        id_vec *unloaded_roots) {
  enum { PREFETCH_DISTANCE = 8 };
  const struct matcher *matcher = context;
  const struct section_table *sections = matcher->sections;
  bool has_orphans = false;
  for (size_t id = begin; id < end; id++) {
    const struct section *section = &sections->items[id];
    __builtin_prefetch(sections->items[min_u64(id + PREFETCH_DISTANCE, end - 1)].name);
    if (id == SECTION_NONE || section->kind == SECTION_UNUSED || is_symbol_table(id))
      continue;
    uint32_t rule_id = rule_index_find(matcher->index, worker, section_file(sections, id), section);
    if (UNLIKELY(id < SYNTHETIC_COUNT))
      rule_id = revise_for_synthetic(matcher, worker, id, rule_id);
    const struct plan_rule *rule = &matcher->plan->rules.items[rule_id];
    // /DISCARD/ does not take an SHT_GROUP section: that is dropped only once its members are.
    if ((rule->output_id || section->type == SHT_GROUP) && must_stay_apart(matcher, section))
      rule_id = RULE_NONE;
    // SHF_EXCLUDE sections, which only -r keeps, stay orphans: no final link's script sees them.
    if (UNLIKELY(section->flags & SHF_EXCLUDE) && rule->output_id)
      rule_id = RULE_NONE;
    bool is_kept = (rule->syntax && rule->syntax->is_kept) || is_kept_anyway(matcher, worker, id);
    assign(matcher, id, rule_id, is_kept);
    if (UNLIKELY(is_kept || (section->flags & SHF_GNU_RETAIN)) && is_unloaded_root(matcher, id))
      vec_push(unloaded_roots, id);
    has_orphans |= rule_id == RULE_NONE;
  }
  matcher->has_orphans[begin / SECTIONS_PER_TASK] = has_orphans;
}

// Disables the output sections with that constraint whose sections break it. Returns whether any
// section lost its place.
static bool enforce(const struct matcher *matcher, enum output_constraint constraint) {
  bool has_displaced = false;
  for (size_t id = 1; id < matcher->plan->outputs.count; id++) {
    struct plan_output *output = &matcher->plan->outputs.items[id];
    bool is_writable = matcher->output_traits[id] & SHF_WRITE;
    if (output->syntax->constraint == constraint && is_writable != (constraint == ONLY_IF_RW)) {
      output->is_disabled = true;
      has_displaced |= matcher->output_traits[id] != 0;
    }
  }
  return has_displaced;
}

static void match_rules(struct matcher *matcher) {
  const struct env *env = matcher->env;
  struct plan *plan = matcher->plan;
  if (plan->commands->has_input_rules)
    matcher->keep_index = rule_index_create(env, plan, RULES_UNDER_KEEP);
  do {
    matcher->output_traits = arena_array(env->arena, uint32_t, plan->outputs.count);
    matcher->index = rule_index_create(env, plan, RULES_ENABLED);
    vec_free(&matcher->unloaded_roots);
    matcher->unloaded_roots =
        collect_ids(env->pool, matcher->sections->count, SECTIONS_PER_TASK, match_range, matcher);
    rule_index_destroy(matcher->index);
  } while (enforce(matcher, ONLY_IF_RO) || enforce(matcher, ONLY_IF_RW));
  if (matcher->keep_index)
    rule_index_destroy(matcher->keep_index);

  for (uint32_t id = 1; id < plan->outputs.count; id++) {
    const struct plan_output *output = &plan->outputs.items[id];
    uint32_t *named = str_map_find(&plan->output_ids, str_from(output->syntax->name));
    if (plan->outputs.items[*named].is_disabled && !output->is_disabled)
      *named = id;
  }
}

// Whether an object may search the unwind index, which must then be one section.
static bool has_unwinder(const struct env *env, const struct section_table *sections) {
  const struct unwind_index_abi *index = env->target->sections.unwind_index;
  const char *start = text_format(env->arena, "__%s_start", index->bounds_stem);
  for (uint32_t id = 1; id < sections->inputs.count; id++) {
    const struct input_file *file = sections->inputs.items[id];
    for (uint32_t at = file->first_global; at < file->symbol_count; at++) {
      const char *name = input_file_symbol_name(file, at);
      if (text_equal(name, start) || text_after(name, "_Unwind_"))
        return true;
    }
  }
  return false;
}

static const char *orphan_output_name(const struct matcher *matcher, const struct section *section,
                                      uint32_t id) {
  const struct env *env = matcher->env;
  const struct unwind_index_abi *index = env->target->sections.unwind_index;
  if (index && section->type == index->section_type && matcher->joins_unwind_index)
    return index->section_name;
  if (id == SYNTHETIC_COPIES || text_equal(section->name, "COMMON"))
    return ".bss";
  if (section->kind != SECTION_COMMON)
    return section->name;
  // Other common symbols are thread-local, or in a target's small or large data.
  bool is_small = text_after(section->name, ".scommon") || text_equal(section->name, ".sbss");
  return section->flags & SHF_TLS ? ".tbss" : is_small ? ".sbss" : ".lbss";
}

// The script's own section of that name, if the orphan can join it.
static uint32_t described_home(const struct matcher *matcher, const char *name, bool is_loaded) {
  uint32_t id = plan_find_output(matcher->plan, name);
  const struct plan_output *output = &matcher->plan->outputs.items[id];
  if (output->is_disabled || output->origin != ORIGIN_SCRIPT)
    return 0;
  uint32_t traits = matcher->output_traits[id];
  return !traits || !!(traits & SHF_ALLOC) == is_loaded ? id : 0;
}

// An SHF_LINK_ORDER section of an object can describe only one other, so with -r those of one name
// go together only if the sections that they describe do.
static bool follows_link(const struct matcher *matcher, size_t id) {
  return !matcher->env->options->policy.joins_sections && matcher->sections->items[id].linked_id;
}

static uint32_t orphan_rule(struct matcher *matcher, uint32_t id) {
  const struct env *env = matcher->env;
  struct plan *plan = matcher->plan;
  const struct section *section = &matcher->sections->items[id];
  if (env->options->sections.orphan_handling == ORPHANS_DISCARD &&
      section->kind != SECTION_SYNTHETIC && section->type != SHT_GROUP)
    return RULE_DISCARDED_ORPHANS;
  const char *name = orphan_output_name(matcher, section, id);
  if (must_stay_apart(matcher, section) ||
      (env->options->sections.unique && section->kind == SECTION_PLAIN))
    return plan_add_orphan_rule(plan, plan_add_output(env, plan, name, ORIGIN_ORPHAN));

  bool is_loaded = section_is_loaded(section);
  bool follows = follows_link(matcher, id);
  uint32_t flags = flags_to_preserve(env->options, section);
  const char *key = follows || flags
                        ? text_format(env->arena, "%s %u %x %u", name,
                                      follows ? matcher->output_ids[section->linked_id] : 0, flags,
                                      section_memory_kind(matcher->sections, id))
                        : name;
  uint32_t rule_id =
      str_map_add(&matcher->orphan_rules[is_loaded], str_from(key), plan->rules.count);
  if (rule_id < plan->rules.count)
    return rule_id;
  uint32_t home = follows || (flags & SHF_EXCLUDE) ? 0 : described_home(matcher, name, is_loaded);
  return plan_add_orphan_rule(plan, home ? home : plan_add_output(env, plan, name, ORIGIN_ORPHAN));
}

static void adopt(const struct matcher *matcher, uint32_t id, uint32_t rule_id) {
  uint32_t output_id = matcher->plan->rules.items[rule_id].output_id;
  matcher->rule_ids[id] = rule_id;
  matcher->output_ids[id] = output_id;
  if (matcher->plan->outputs.items[output_id].origin == ORIGIN_SCRIPT)
    matcher->output_traits[output_id] |= matcher->traits[id];
  else if (!matcher->finds_orphan_arrays)
    matcher->traits[id] |= TRAIT_UNREACHABLE_ORPHAN;
}

// Static start-up code finds .init_array and its like only through symbols such as
// __init_array_start, which a script that never names the section cannot define. The dynamic loader
// uses DT_INIT_ARRAY, and lld defines the symbols itself.
static bool finds_orphan_arrays(const struct env *env, const struct plan *plan,
                                struct input_files inputs) {
  vec_each (name, &plan->reads.outputs)
    if (strstr(*name, "_array"))
      return true;
  return plan->default_script || plan->policy->reads_lld_scripts ||
         !env->options->policy.defines_symbols || exports_output_is_dynamic(env, inputs);
}

static void adopt_orphans(struct matcher *matcher, bool adopts_followers) {
  const struct section_table *sections = matcher->sections;
  for (size_t begin = 0; begin < sections->count; begin += SECTIONS_PER_TASK) {
    if (!matcher->has_orphans[begin / SECTIONS_PER_TASK])
      continue;
    size_t end = min_u64(begin + SECTIONS_PER_TASK, sections->count);
    for (size_t id = max_u64(begin, 1); id < end; id++)
      if (matcher->rule_ids[id] == RULE_NONE && sections->items[id].kind != SECTION_UNUSED &&
          !is_symbol_table(id) && follows_link(matcher, id) == adopts_followers)
        adopt(matcher, id, orphan_rule(matcher, id));
  }
  for (size_t i = 0; i < COUNT_OF(matcher->orphan_rules); i++)
    str_map_free(&matcher->orphan_rules[i]);
}

// The output section that GNU ld would put one of its empty sections in; 0 if it is discarded.
static uint32_t home_of_placeholder(const struct matcher *matcher, const struct rule_index *index,
                                    const struct gnu_placeholder *placeholder) {
  struct section section = {.name = placeholder->name, .flags = placeholder->flags};
  uint32_t rule_id =
      rule_index_find(index, 0, section_file(matcher->sections, SYNTHETIC_GOT), &section);
  if (rule_id != RULE_NONE)
    return matcher->plan->rules.items[rule_id].output_id;
  if (matcher->env->options->sections.orphan_handling == ORPHANS_DISCARD)
    return 0;
  uint32_t id = plan_find_output(matcher->plan, section.name);
  return matcher->plan->outputs.items[id].is_disabled
             ? plan_add_output(matcher->env, matcher->plan, section.name, ORIGIN_ORPHAN)
             : id;
}

static void match_placeholders(const struct matcher *matcher, bool has_relocs) {
  struct rule_index *index = rule_index_create(matcher->env, matcher->plan, RULES_ENABLED);
  for (const struct gnu_placeholder *placeholder = matcher->env->target->sections.gnu_placeholders;
       placeholder->name; placeholder++) {
    if (!placeholder->precedes_inputs && !has_relocs)
      continue;
    uint32_t id = home_of_placeholder(matcher, index, placeholder);
    struct plan_output *output = &matcher->plan->outputs.items[id];
    if (id && !output->placeholder)
      output->placeholder = placeholder;
    output->placeholder_align_log2 =
        max_u64(output->placeholder_align_log2, placeholder->align_log2);
  }
  rule_index_destroy(index);
}

// The last section of the first object that has relocations for a loaded section, or SECTION_NONE.
static uint32_t find_last_before_own(const struct section_table *sections) {
  for (uint32_t id = SYNTHETIC_COUNT; id < sections->count; id++)
    if (sections->items[id].reloc_count && section_is_loaded(&sections->items[id]))
      return sections->objects[sections->items[id].file_id].end_id - 1;
  return SECTION_NONE;
}

static void add_symbol_tables(const struct matcher *matcher) {
  for (uint32_t id = SYNTHETIC_SYMTAB; id <= SYNTHETIC_STRTAB; id++) {
    const struct section *section = &matcher->sections->items[id];
    uint32_t output_id =
        plan_add_output(matcher->env, matcher->plan, section->name, ORIGIN_SYMBOL_TABLE);
    adopt(matcher, id, plan_add_orphan_rule(matcher->plan, output_id));
    matcher->traits[id] = traits_of(section);
  }
}

struct matches *plan_match(const struct env *env, struct plan *plan,
                           const struct section_table *sections) {
  struct matcher matcher = {
      .env = env,
      .plan = plan,
      .sections = sections,
      .output_ids = arena_array(env->arena, uint32_t, sections->count),
      .rule_ids = arena_array(env->arena, uint32_t, sections->count),
      .traits = arena_array(env->arena, uint32_t, sections->count),
      .has_orphans = arena_array(env->arena, uint8_t, sections->count / SECTIONS_PER_TASK + 1),
      .is_kept = arena_array(env->arena, uint8_t, sections->count),
  };
  matcher.keeps_start_up = !env->options->policy.joins_sections ||
                           (plan->policy->reads_lld_scripts && !plan->default_script);
  matcher.joins_unwind_index = env->target->sections.unwind_index && plan->policy->makes_tables &&
                               (!plan->policy->makes_gnu_image || has_unwinder(env, sections));
  matcher.finds_orphan_arrays = finds_orphan_arrays(env, plan, sections->inputs);
  vec_each (pattern, &env->options->sections.unique_patterns)
    glob_set_add(&matcher.unique_patterns, *pattern, 1);
  match_rules(&matcher);
  adopt_orphans(&matcher, false);
  if (!env->options->policy.joins_sections)
    adopt_orphans(&matcher, true);
  uint32_t last_before_own = SECTION_NONE;
  if (plan->policy->makes_gnu_image) {
    last_before_own = find_last_before_own(sections);
    if (env->target->sections.gnu_placeholders)
      match_placeholders(&matcher, last_before_own);
  }
  add_symbol_tables(&matcher);
  glob_set_free(&matcher.unique_patterns);
  plan_check_outputs(env, plan, matcher.output_traits);
  plan_check_classes(env, plan, sections, matcher.rule_ids);
  struct matches matches = {
      matcher.output_ids, matcher.is_kept,     matcher.rule_ids,       matcher.traits, plan,
      sections,           plan->outputs.count, matcher.unloaded_roots, last_before_own};
  return arena_copy(env->arena, &matches, 1, sizeof matches);
}
