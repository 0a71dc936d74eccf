#include "scan/scan.h"

#include "base/collect.h"
#include "scan/groups.h"
#include "scan/scanner.h"

// Beyond this much loaded input, a relaxed GOT load may not reach its symbol.
#define RELAXATION_SIZE_LIMIT UINT64_C(0x7c000000)

enum { SECTIONS_PER_TASK = 8192, RELOCS_PER_TASK = 32768 };

// The classes whose addresses may lie at any distance from the code. A missing symbol's is zero.
enum {
  FAR_CLASSES = 1U << CLASS_FAR | 1U << CLASS_ABSOLUTE | 1U << CLASS_ASSIGNED_ABSOLUTE |
                1U << CLASS_NULL | 1U << CLASS_UNDEFINED
};

static void survey_range(void *context, size_t begin, size_t end, unsigned worker) {
  struct scanner *scanner = context;
  uint64_t loaded_size = 0;
  for (uint32_t id = (uint32_t)max_u64(begin, SYNTHETIC_COUNT); id < end; id++) {
    const struct section *section = &scanner->sections->items[id];
    if (!section_is_loaded(section) || !scanner->matches->output_ids[id])
      continue;
    if (!(section->flags & scanner->env->target->sections.large_flag))
      loaded_size += section->size;
    if ((section->flags & SHF_WRITE) && section->size && scanner_is_root_section(scanner, id))
      relaxed_or(&scanner->output_access[scanner->matches->output_ids[id]], ACCESS_WRITABLE);
    if (scanner->env->options->sections.gc_sections &&
        (scanner->matches->traits[id] & TRAIT_UNDOTTED) && text_is_identifier(section->name))
      vec_push(&scanner->findings[worker].identifier_sections, id);
  }
  relaxed_add(&scanner->loaded_size, loaded_size);
}

bool scan_may_tag_variables(const struct env *env, const struct section_table *sections) {
  if (!options_tag_memory(env->options) || !options_is_pic(env->options))
    return false;
  for (uint32_t id = 1; id < sections->inputs.count; id++)
    if (sections->objects[id].lists_tagged_variables)
      return true;
  return false;
}

static struct link_traits traits_of(const struct scanner *scanner) {
  const struct env *env = scanner->env;
  const struct options *options = env->options;
  // A target with a `reach` takes back single relaxations once there are addresses.
  bool is_near =
      scanner->loaded_size < RELAXATION_SIZE_LIMIT && !spread_is_wide(scanner->matches->plan);
  return (struct link_traits){
      .is_pic = options_is_pic(options),
      .is_shared = options_is_shared(options),
      .relaxes_got = options->relocs.relax && (env->target->reach || is_near) &&
                     !scan_may_tag_variables(env, scanner->sections),
      .allows_copies = options->relocs.copyreloc,
      .allows_text_relocs = options->relocs.notext != CHOICE_NO,
      // Where each object has a GOT of its own (.got2), its slots are plain pointers.
      .binds_weak_pointers =
          options->symbols.dynamic_undefined_weak == CHOICE_YES || env->target->got.file_table_name,
      .plt_needs_register = options_is_pic(options) && env->target->plt.pic_needs_register,
      .puts_null_at_place = env->target->relocs.puts_null_at_place,
      .keeps_weak_descriptors = env->target->tls.keeps_weak_descriptors,
      .skips_missing_small_data = env->target->small_data.skips_missing,
  };
}

static const struct type_plan *tabulate_plans(const struct scanner *scanner, bool is_writable) {
  const struct target *target = scanner->env->target;
  struct type_plan *plans =
      arena_array(scanner->env->arena, struct type_plan, target->relocs.type_count);
  for (uint32_t number = 0; number < target->relocs.type_count; number++) {
    const struct reloc_type *type = target_reloc_type(target, number);
    if (!type)
      continue;
    plans[number].is_known = true;
    plans[number].counts_from_got = type->base == BASE_GOT || type->base == BASE_GOT_PAGE;
    plans[number].field_size = type->field_size;
    // A partial link passes on every relocation whose symbol is still there.
    for (unsigned class = 0; class < CLASS_COUNT; class ++)
      plans[number].actions[class] =
          !scanner->env->options->policy.applies_relocs && class != CLASS_DISCARDED
              ? ACTION_DIRECT
              : reloc_plan(type->subject, type->base, class, is_writable, scanner->traits);
  }
  return plans;
}

static void allocate_actions(const struct scanner *scanner, uint32_t first_id, uint32_t end_id) {
  const struct section *items = scanner->sections->items;
  size_t count = 0;
  for (uint32_t id = first_id; id < end_id; id++)
    count += section_is_loaded(&items[id]) ? items[id].reloc_count : 0;
  uint8_t *actions = arena_array(scanner->env->arena, uint8_t, count);
  for (uint32_t id = first_id; id < end_id; id++) {
    scanner->actions[id] = section_is_loaded(&items[id]) ? actions : NULL;
    actions += section_is_loaded(&items[id]) ? items[id].reloc_count : 0;
  }
}

struct preparing {
  const struct scanner *scanner;
  uint32_t first_id, file_table_id;
};

static void survey_section(const struct preparing *preparing, const struct section *section) {
  const struct scanner *scanner = preparing->scanner;
  const struct input_file *file = scanner->sections->inputs.items[section->file_id];
  struct refine_job job = {.format = scanner->env->target->format,
                           .bytes = section->data,
                           .size = section->size,
                           .relocs = section->relocs,
                           .reloc_count = section->reloc_count,
                           .symbols = file->symbols,
                           .symbol_count = file->symbol_count,
                           .file_table_index =
                               scanner->sections->items[preparing->file_table_id].index};
  uint32_t findings = scanner->env->target->relocs.survey_section(&job);
  relaxed_or(&writable(scanner->result->object_findings)[section->file_id], findings);
  relaxed_or(&scanner->result->link_findings, findings);
}

// Marks the roots, and lists the .eh_frame and SHF_LINK_ORDER sections in `dependents`.
static void prepare_range(void *context, size_t begin, size_t end, unsigned worker,
                          id_vec *dependents) {
  const struct preparing *preparing = context;
  const struct scanner *scanner = preparing->scanner;
  uint32_t first_id = preparing->first_id + (uint32_t)begin;
  uint32_t end_id = preparing->first_id + (uint32_t)end;
  allocate_actions(scanner, first_id, end_id);
  for (uint32_t id = first_id; id < end_id; id++) {
    const struct section *section = &scanner->sections->items[id];
    if (section->kind == SECTION_UNUSED || !scanner->matches->output_ids[id])
      continue;
    if (section->kind == SECTION_EH_FRAME || section->linked_id)
      vec_push(dependents, id);
    if (UNLIKELY(scanner->env->target->relocs.survey_section) && section_is_loaded(section) &&
        section->relocs)
      survey_section(preparing, section);
    if (!scanner_is_root_section(scanner, id))
      continue;
    live_set_mark(&scanner->live, id, worker);
    if (UNLIKELY(scanner->result->usage.keepers))
      scanner_note_keeper(scanner, id, (struct keeper){KEEPER_ROOT_SECTION, SYMBOL_NONE});
  }
}

static void prepare_file(void *context, size_t file_id, unsigned worker UNUSED) {
  const struct scanner *scanner = context;
  struct scan *scan = scanner->result;
  const struct object *object = &scanner->sections->objects[file_id];
  if (!object->ids)
    return;
  const struct input_file *file = scanner->sections->inputs.items[file_id];
  scanner->file_referents[file_id] = arena_array(scanner->env->arena, uint32_t, file->symbol_count);
  if (scan->usage.bits)
    scan->usage.bits[file_id] = arena_array(scanner->env->arena, uint16_t, file->symbol_count);
  referents_of_file(&scanner->referents, (uint32_t)file_id, scanner->file_referents[file_id]);
  uint32_t table_id = section_find_file_table(scanner->env, scanner->sections, (uint32_t)file_id);
  id_vec dependents =
      collect_ids(scanner->env->pool, object->end_id - object->first_id, SECTIONS_PER_TASK,
                  prepare_range, &(struct preparing){scanner, object->first_id, table_id});
  if (scanner->divided_tables)
    scanner_divide_file_table(scanner, table_id);
  for (size_t i = dependents.count; i-- > 0;) {
    uint32_t id = dependents.items[i];
    const struct section *section = &scanner->sections->items[id];
    if (section->kind == SECTION_EH_FRAME)
      eh_frames_parse(scanner->env, scanner->frames, scanner->symbols, id);
    if (section->linked_id) {
      writable(scan->next_link_order)[id] = scan->first_link_order[section->linked_id];
      writable(scan->first_link_order)[section->linked_id] = id;
    }
  }
  vec_free(&dependents);
  const struct eh_section *frame = scanner->frames->by_file[file_id];
  if (frame)
    scanner->is_cie_scanned[file_id] =
        arena_array(scanner->env->arena, uint8_t, frame->records_before + frame->record_count);
}

// Returns the OR of the actions, a cheap upper bound on them, or -1 after reporting damage.
static inline int plan_relocs(const struct scanner *scanner, uint32_t section_id, uint32_t begin,
                              uint32_t end, unsigned worker) {
  const struct section *section = &scanner->sections->items[section_id];
  const struct type_plan *plans = scanner->plans[scanner_is_writable(scanner, section_id)];
  const uint32_t *referents = scanner->file_referents[section->file_id];
  const struct elf_reloc *relocs = section->relocs;
  const struct live_set live = scanner->live;
  uint8_t *actions = scanner->actions[section_id];
  uint32_t type_count = scanner->env->target->relocs.type_count;
  uint32_t symbol_count = section_file(scanner->sections, section_id)->symbol_count;
  uint64_t size = section->size;
  int combined = 0;
  unsigned classes = 0;
  bool counts_from_got = false;
  for (uint32_t i = begin; i < end; i++) {
    struct elf_reloc reloc = relocs[i];
    if (UNLIKELY(reloc.type >= type_count || !plans[reloc.type].is_known ||
                 reloc.symbol_index >= symbol_count ||
                 !range_fits(reloc.offset, plans[reloc.type].field_size, size))) {
      section_report_bad_reloc(scanner->env, scanner->sections, section_id, &relocs[i]);
      return -1;
    }
    uint32_t referent = referents[reloc.symbol_index];
    uint8_t action = plans[reloc.type].actions[referent_class(referent)];
    actions[i] = action;
    combined |= action;
    classes |= 1U << referent_class(referent);
    counts_from_got |= plans[reloc.type].counts_from_got;
    live_set_mark(&live, referent_node(referent), worker);
  }
  if (UNLIKELY(classes & FAR_CLASSES))
    relaxed_store(&writable(scanner->result->has_far_referents)[section_id], true);
  if (counts_from_got)
    scanner_need_got_base(scanner, section_id);
  if (UNLIKELY(scanner->divided_tables))
    scanner_claim_table_words(scanner, section_id, begin, end, worker);
  return combined & ACTION_MASK;
}

struct refining {
  const struct scanner *scanner;
  uint32_t file_id, section_id;
};

static enum definition_kind definition_of(const struct refine_job *job,
                                          const struct elf_reloc *reloc) {
  const struct refining *refining = job->context;
  struct symbol symbol =
      symbol_of_file(refining->scanner->symbols, refining->file_id, reloc->symbol_index);
  if (symbol.kind == SYMBOL_ABSOLUTE || symbol.kind == SYMBOL_ASSIGNED_ABSOLUTE)
    return DEFINITION_ABSOLUTE;
  if (symbol.kind == SYMBOL_IN_SECTION && symbol.type != STT_GNU_IFUNC)
    return DEFINITION_IN_SECTION;
  return symbol.kind <= SYMBOL_UNDEFINED ? DEFINITION_NONE : DEFINITION_OTHER;
}

static uint8_t plan_as(const struct refine_job *job, const struct elf_reloc *reloc, uint32_t type) {
  const struct refining *refining = job->context;
  const struct scanner *scanner = refining->scanner;
  const struct type_plan *plans =
      scanner->plans[scanner_is_writable(scanner, refining->section_id)];
  uint32_t referent = scanner->file_referents[refining->file_id][reloc->symbol_index];
  return plans[type].actions[referent_class(referent)];
}

static uint8_t marks_of(const struct refine_job *job, const struct elf_reloc *reloc) {
  const struct refining *refining = job->context;
  return symbol_of_file(refining->scanner->symbols, refining->file_id, reloc->symbol_index)
      .definition_marks;
}

static void refine_if_needed(const struct scanner *scanner, uint32_t section_id, uint32_t begin,
                             uint32_t end, int combined) {
  if (!(scanner->env->target->relocs.refines_all || reloc_action_is_rewrite((unsigned)combined)) ||
      !scanner->env->options->policy.applies_relocs)
    return;
  const struct section *section = &scanner->sections->items[section_id];
  uint8_t *actions = scanner->actions[section_id];
  if (scanner->env->target->relocs.refine) {
    const struct input_file *file = section_file(scanner->sections, section_id);
    scanner->env->target->relocs.refine(&(struct refine_job){
        .format = scanner->env->target->format,
        .bytes = section->data,
        .size = section->size,
        .relocs = section->relocs + begin,
        .actions = actions + begin,
        .reloc_count = end - begin,
        .symbols = file->symbols,
        .object_findings = scanner->result->object_findings[section->file_id],
        .wants_thunks = &writable(scanner->result->has_far_referents)[section_id],
        .definition_of = definition_of,
        .marks_of = marks_of,
        .plan_as = plan_as,
        .context = &(struct refining){scanner, section->file_id, section_id},
        .is_code = section->flags & SHF_EXECINSTR,
        .options = scanner->env->options,
        .is_pic = scanner->traits.is_pic});
    return;
  }
  for (uint32_t i = begin; i < end; i++)
    actions[i] = (uint8_t)reloc_action_unrelaxed(actions[i]);
}

void scanner_scan_relocs(const struct scanner *scanner, uint32_t section_id, uint32_t begin,
                         uint32_t end, unsigned worker) {
  int combined = plan_relocs(scanner, section_id, begin, end, worker);
  bool refines_all = scanner->env->target->relocs.refines_all && begin != end;
  if (combined < 0 || (combined == ACTION_DIRECT && !refines_all))
    return;
  refine_if_needed(scanner, section_id, begin, end, combined);
  scanner_record_needs(scanner, section_id, begin, end, worker);
}

struct huge_scan {
  const struct scanner *scanner;
  uint32_t section_id;
  int combined; // As plan_relocs() returns it.
};

static void plan_part(void *context, size_t begin, size_t end, unsigned worker) {
  struct huge_scan *scan = context;
  int combined = plan_relocs(scan->scanner, scan->section_id, begin, end, worker);
  relaxed_or(&scan->combined, combined);
}

static void record_part(void *context, size_t begin, size_t end, unsigned worker) {
  const struct huge_scan *scan = context;
  scanner_record_needs(scan->scanner, scan->section_id, begin, end, worker);
}

// Planning and recording are split among tasks, but the target's `refine` needs the whole section.
static void scan_huge_section(const struct scanner *scanner, uint32_t section_id, uint32_t count) {
  struct huge_scan scan = {scanner, section_id, 0};
  pool_for_ranges(scanner->env->pool, count, RELOCS_PER_TASK, plan_part, &scan);
  if (scan.combined < 0)
    return;
  refine_if_needed(scanner, section_id, 0, count, scan.combined);
  pool_for_ranges(scanner->env->pool, count, RELOCS_PER_TASK, record_part, &scan);
}

static void scan_eh_record(const struct scanner *scanner, uint32_t function_id,
                           const struct eh_section *frame, uint32_t number, unsigned worker) {
  if (UNLIKELY(scanner->result->usage.bits))
    scanner_note_usage(scanner, function_id, frame->section_id, frame->records[number].first_reloc,
                       frame->records[number + 1].first_reloc);
  scanner_scan_relocs(scanner, frame->section_id, frame->records[number].first_reloc,
                      frame->records[number + 1].first_reloc, worker);
}

static void note_visit(const struct scanner *scanner, uint32_t id, uint32_t reloc_count) {
  const struct scan *scan = scanner->result;
  const struct section *section = &scanner->sections->items[id];
  scanner_note_keeper(scanner, id, (struct keeper){KEEPER_ROOT_SYMBOL, SYMBOL_NONE});
  scanner_note_usage(scanner, id, id, 0,
                     section_is_unloaded_note(section) ? section->reloc_count : reloc_count);
  for (uint32_t next = scan->first_link_order[id]; next; next = scan->next_link_order[next])
    scanner_note_keeper(scanner, next, (struct keeper){id, SYMBOL_NONE});
  if (scan->group_rings)
    scanner_note_keeper(scanner, scan->group_rings[id], (struct keeper){id, SYMBOL_NONE});
}

static void visit_section(const struct scanner *scanner, uint32_t id, unsigned worker) {
  const struct section *section = &scanner->sections->items[id];
  uint32_t count =
      section_is_loaded(section) && !section_is_unwind_table(section) ? section->reloc_count : 0;
  if (UNLIKELY(scanner_is_divided(scanner, id)))
    count = 0;
  if (UNLIKELY(scanner->result->usage.bits))
    note_visit(scanner, id, count);
  if (UNLIKELY(count > 2 * RELOCS_PER_TASK))
    scan_huge_section(scanner, id, count);
  else if (count)
    scanner_scan_relocs(scanner, id, 0, count, worker);
  else if (UNLIKELY(section_is_unloaded_note(section)))
    scanner_mark_referents(scanner, id, worker);
  for (const struct eh_attachment *fde = scanner->frames->attachments[id]; fde; fde = fde->next) {
    uint32_t cie = fde->section->records[fde->record].cie;
    scan_eh_record(scanner, id, fde->section, fde->record, worker);
    uint32_t file_id = scanner->sections->items[fde->section->section_id].file_id;
    if (relaxed_claim(&scanner->is_cie_scanned[file_id][fde->section->records_before + cie]))
      scan_eh_record(scanner, id, fde->section, cie, worker);
  }
  const struct scan *scan = scanner->result;
  for (uint32_t next = scan->first_link_order[id]; next; next = scan->next_link_order[next])
    live_set_mark(&scanner->live, next, worker);
  if (scan->group_rings)
    live_set_mark(&scanner->live, scan->group_rings[id], worker);
}

static void visit_nodes(void *context, uint32_t first_node, uint64_t nodes, unsigned worker) {
  const struct scanner *scanner = context;
  uint32_t section_count = scanner->sections->count;
  for (uint64_t left = nodes; left; left &= left - 1) {
    uint32_t node = first_node + (uint32_t)__builtin_ctzll(left);
    if (node < section_count)
      __builtin_prefetch(scanner->sections->items[node].relocs);
  }
  for (; nodes; nodes &= nodes - 1) {
    uint32_t node = first_node + (uint32_t)__builtin_ctzll(nodes);
    if (node < section_count) {
      visit_section(scanner, node, worker);
      continue;
    }
    vec_each (id, &scanner->bounded.items[node - section_count])
      live_set_mark(&scanner->live, *id, worker);
  }
}

static void join_findings(const struct scanner *scanner) {
  for (unsigned worker = 0; worker < pool_size(scanner->env->pool); worker++) {
    struct scan_findings *findings = &scanner->findings[worker];
    vec_append(&scanner->result->local_needs, &findings->local_needs);
    vec_append(&scanner->result->offset_slots, &findings->offset_slots);
    vec_free(&findings->local_needs);
    vec_free(&findings->offset_slots);
  }
}

const struct scan *scan_sections(const struct env *env, const struct symbol_table *symbols,
                                 const struct matches *matches) {
  const struct section_table *sections = symbols->sections;
  struct scanner scanner = {
      .env = env,
      .sections = sections,
      .symbols = symbols,
      .matches = matches,
      .result = arena_new(env->arena, struct scan),
      .actions = arena_array(env->arena, uint8_t *, sections->count),
      .frames = eh_frames_create(env, sections),
      .is_cie_scanned = arena_array(env->arena, uint8_t *, sections->inputs.count),
      .output_access = arena_array(env->arena, uint8_t, matches->output_count),
      .referents = referents_of_globals(env, symbols, matches->output_ids),
      .file_referents = arena_array(env->arena, uint32_t *, sections->inputs.count),
      .findings = arena_array(env->arena, struct scan_findings, pool_size(env->pool)),
  };
  *scanner.result = (struct scan){
      .actions = (const uint8_t *const *)scanner.actions,
      .has_dynamic_relocs = arena_array(env->arena, uint8_t, sections->count),
      .has_far_referents = arena_array(env->arena, uint8_t, sections->count),
      .object_findings = arena_array(env->arena, uint32_t, sections->inputs.count),
      .frames = scanner.frames,
      .first_link_order = arena_array(env->arena, uint32_t, sections->count),
      .next_link_order = arena_array(env->arena, uint32_t, sections->count),
      .global_needs = arena_array(env->arena, uint16_t, symbols->count),
      .has_exported_ifuncs = scanner.referents.has_exported_ifuncs,
      .has_high_absolutes = scanner.referents.has_high_absolutes,
  };
  if (env->options->policy.leaves_room)
    scanner.result->usage = (struct usage){
        arena_array(env->arena, uint16_t *, sections->inputs.count),
        arena_array(env->arena, uint8_t, sections->inputs.count),
        env->options->sections.gc_sections ? arena_array(env->arena, struct keeper, sections->count)
                                           : NULL};
  pool_for_ranges(env->pool, sections->count, SECTIONS_PER_TASK, survey_range, &scanner);
  for (size_t id = 1; id < matches->output_count; id++)
    if (matches->plan->outputs.items[id].syntax->is_read_only)
      scanner.output_access[id] = ACCESS_READ_ONLY;
  scanner.traits = traits_of(&scanner);
  scanner.result->is_compact = scanner.loaded_size < RELAXATION_SIZE_LIMIT / 2;
  scanner.plans[false] = tabulate_plans(&scanner, false);
  scanner.plans[true] = tabulate_plans(&scanner, true);
  if (env->options->sections.gc_sections)
    scanner.result->group_rings = groups_tie(env, sections, matches->output_ids);
  if (env->options->sections.gc_sections && env->options->policy.applies_relocs &&
      env->target->got.whole_table_finding)
    scanner.divided_tables = arena_array(env->arena, struct divided_table, sections->inputs.count);
  scanner_find_bounded_sections(&scanner);
  scanner_link_feeds(&scanner);
  scanner.live = live_set_create(env, sections->count + scanner.bounded.count);

  pool_for(env->pool, sections->inputs.count, prepare_file, &scanner);
  if (diag_failed(env->diag))
    return scanner.result;
  eh_frames_attach_foreign(env, scanner.frames, sections);
  scanner_mark_root_symbols(&scanner);
  // Which round reaches a section depends on timing, so all the rounds' messages are sorted as one.
  diag_begin_unordered(env->diag);
  live_set_drain(env, &scanner.live, visit_nodes, &scanner);
  scanner_check_untyped(&scanner);
  diag_end_unordered(env->diag);
  scanner.result->live_bits = scanner.live.marked;
  scanner.result->is_sound = !diag_failed(env->diag);
  if (env->run->why_live.count && scanner.result->is_sound)
    scanner.result->live_steps = scanner_find_paths(&scanner);
  scanner_settle_weak_pointers(&scanner);
  join_findings(&scanner);
  scanner_report_findings(&scanner);
  return scanner.result;
}
