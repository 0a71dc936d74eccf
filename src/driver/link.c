// The only file that knows the order of the phases.
#include "driver/link.h"

#include "base/trace.h"
#include "debug/dead_units.h"
#include "driver/targets.h"
#include "explain/source_map.h"
#include "icf/icf.h"
#include "input/load.h"
#include "input/unread.h"
#include "io/input_log.h"
#include "lto/lto.h"
#include "lto/trial.h"
#include "options/parse.h"
#include "output/chunk_writer.h"
#include "output/far_errors.h"
#include "output/write.h"
#include "plan/entry.h"
#include "reach/reach.h"
#include "relax/realign.h"
#include "relax/shrinking.h"
#include "relink/relink.h"
#include "report/reports.h"
#include "scan/groups.h"
#include "scan/imports.h"
#include "scan/split_stack.h"
#include "scan/stray_code.h"
#include "symbols/bind.h"
#include "symbols/comdat.h"
#include "symbols/dependent_libraries.h"
#include "symbols/entry_functions.h"
#include "symbols/requests.h"
#include "synth/gateway_veneers.h"
#include "unwind/eh_frame_trim.h"

// What the phases have produced so far. Each is handed only the parts that it reads.
struct link {
  const struct env *env;
  struct relink *relink;
  struct script script;
  gathered_file_vec gathered;
  struct input_files inputs;
  const struct plan *plan;
  struct lto lto;
  struct chunks *chunks;
  struct image image;
  struct tables *tables;
  struct layout *layout;
  struct shrinking *shrinking;
  struct reach reach;
  struct thunks *thunks;
};

// Begins a phase, unless an earlier one has failed.
static bool begin(const struct env *env, const char *phase) {
  trace_phase(env->trace, phase);
  return diag_checkpoint(env->diag);
}

static struct plan *read_inputs(struct env *env, struct link *link) {
  trace_phase(env->trace, "map inputs");
  link->gathered = gather_inputs(env, all_targets, &link->script, NULL);
  if (link->relink)
    relink_note_scripts(link->relink, env);
  policy_settle(env, &link->script);
  env->log->notes_glances = env->options->policy.leaves_room;
  if (!begin(env, "open inputs"))
    return NULL;
  link->inputs = load_inputs(env, all_targets, &link->script, &link->gathered);
  if (!diag_failed(env->diag))
    options_check_target(env, env->target->name, env->target->options);
  if (!begin(env, "plan"))
    return NULL;
  struct plan *plan = plan_build(env, &link->script, link->inputs);
  link->plan = plan;
  // --verbose alone only prints the default layout.
  return env->options->input.files.count ? plan : NULL;
}

static struct section_table *choose_files(struct env *env, struct link *link) {
  if (!begin(env, "resolve"))
    return NULL;
  struct symbol_requests requests = requests_of_options(env, &link->script, &link->gathered,
                                                        headers_entry_name(env, &link->script));
  plan_request_symbols(link->plan, &requests);
  struct section_table *sections;
  do {
    link->lto = lto_resolve(env, &link->script, link->inputs, &requests);
    if (!begin(env, "select sections") || !link->lto.resolution)
      return NULL;
    if (link->lto.trial)
      policy_leave_no_room(env, "LTO");
    link->image.sections = sections = comdat_select_sections(env, writable(link->lto.resolution));
  } while (!diag_failed(env->diag) &&
           dependent_libraries_add(env, all_targets, &link->script, &requests, link->lto.resolution,
                                   link->image.sections, &link->gathered, &link->inputs));
  return sections;
}

static struct symbol_table *settle_symbols(const struct env *env, struct link *link,
                                           struct plan *plan, struct section_table *sections) {
  if (!begin(env, "bind symbols"))
    return NULL;
  struct symbol_table *symbols = bind_symbols(env, writable(link->lto.resolution), sections);
  link->image.symbols = symbols;
  const struct symbol_table *before_lto = link->lto.trial ? link->lto.trial->symbols : NULL;
  resolution_report(env, &link->gathered, before_lto, symbols);
  back_references_report(env, &link->gathered, before_lto ? before_lto : symbols);
  if (!begin(env, "match rules"))
    return NULL;
  lto_restore_symbols(&link->lto, symbols);
  link->image.gateways = entry_functions_find(env, symbols);
  synthetic_declare_sections(env, sections, &link->image.gateways);
  struct matches *matches = plan_match(env, plan, sections);
  link->image.matches = matches;
  if (!begin(env, "exports"))
    return NULL;
  struct loaded_libraries libraries = library_needs_settle(env, &link->script, symbols, sections);
  entry_choose_root(env, plan, matches, symbols);
  plan_define_symbols(env, plan, matches, symbols);
  plan_define_builtins(env, plan, matches, symbols);
  synthetic_define_symbols(env, symbols);
  plan_infer_symbols(env, plan, symbols);
  requests_check_required(env, symbols);
  link->image.exports = exports_choose(env, &link->script, libraries, symbols);
  exports_check(env, link->image.exports, symbols);
  return symbols;
}

// The last step to change the plan and the section table.
static bool find_live_sections(const struct env *env, struct link *link, struct plan *plan,
                               struct section_table *sections, struct symbol_table *symbols) {
  struct image *image = &link->image;
  if (!begin(env, "scan"))
    return false;
  stray_code_adopt(env, sections);
  split_stack_adjust(env, symbols, sections);
  imports_name_old_variables(env, symbols);
  do {
    image->scan = scan_sections(env, symbols, image->matches);
    image->chunks = link->chunks = chunks_create(env, sections, image->scan->live_bits);
  } while (plan_withdraw_bounds(env, plan, image->matches, link->chunks->owners, symbols));
  if (env->options->debug.gc_debug_info && image->scan->is_sound)
    dead_units_drop(env, symbols, image->matches, sections, link->chunks);
  image->needs = needs_settle(env, image->scan, link->chunks, symbols);
  liveness_report(env, image);
  link_warnings_report(env, image);
  readable_code_report(env, image);
  unmerged_report(env, image);
  return true;
}

// The last step to change the symbols, in tables_create().
static bool size_sections(const struct env *env, struct link *link, struct symbol_table *symbols) {
  struct image *image = &link->image;
  if (!begin(env, "merge"))
    return false;
  if (env->options->policy.leaves_room)
    image->debug_strings = relink_size_strings(link->relink, env, link->chunks);
  image->merged = merge_sections(env, &link->lto.resolution->gnu_openings,
                                 image->matches->output_ids, link->chunks);
  if (!diag_checkpoint(env->diag))
    return false;
  icf_fold(env, image->symbols, image->matches, image->scan, link->chunks);
  if (!begin(env, "trim .eh_frame"))
    return false;
  image->frames =
      eh_frames_trim(env, image->symbols, image->matches, image->scan->frames, link->chunks);
  image->sframe_tables =
      sframe_merge(env, image->symbols, image->matches->output_ids, link->chunks);
  trace_phase(env->trace, "size tables");
  if (env->options->policy.keeps_groups)
    groups_settle(env, image->sections, link->chunks);
  if (env->options->output.emit_relocs)
    image->kept_relocs =
        kept_relocs_survey(env, image->symbols, image->frames, &image->sframe_tables, link->chunks);
  link->tables = tables_create(env, *image, symbols);
  gateway_veneers_check_inputs(env, &link->tables->image);
  tables_plan(link->tables, link->chunks);
  return true;
}

static bool refit(void *context) {
  struct link *link = context;
  if (!link->env->options->policy.edits_code)
    return false;
  struct tables *tables = link->tables;
  if (unwind_index_refit(link->env, &tables->image, &tables->unwind_index, link->chunks) ||
      shrinking_refit(link->shrinking, link->layout) || reach_refit(&link->reach))
    return true;
  bool has_grown = thunks_refit(link->thunks);
  symtab_set_added(link->env, &tables->symtab, thunks_list_symbols(link->thunks));
  return tables_refit(tables, link->chunks) || has_grown;
}

// Fits thunks, code and tables to a new layout. Returns false if it must start again, since they
// have overfilled a region and sections have moved to another.
static bool try_layout(const struct env *env, struct link *link) {
  link->shrinking = shrinking_create(env, link->tables, link->chunks);
  if (link->layout)
    layout_rearrange(link->layout);
  else
    link->layout = layout_create(env, link->image.matches, link->image.symbols, link->chunks,
                                 link->image.scan->object_findings);
  tables_attach(link->tables, layout_placement(link->layout), link->chunks);
  realign_joined_code(env, &link->tables->image, link->chunks);
  // The one step that revises the plan, the matches and the scan's actions, and only in huge
  // outputs.
  link->reach = (struct reach){link->tables, link->layout, link->chunks,
                               headers_entry_name(env, &link->script), false};
  struct gnu_history history = {&link->lto.resolution->gnu_openings, link->inputs};
  link->thunks = thunks_create(env, link->tables, link->layout, history, link->chunks);
  return layout_settle(env, link->layout, refit, link);
}

static bool place_sections(const struct env *env, struct link *link) {
  if (!begin(env, "layout"))
    return false;
  const struct chunks *unfitted =
      layout_may_spill(env, link->plan) ? chunks_save(env, link->chunks) : NULL;
  while (!try_layout(env, link))
    chunks_restore(link->chunks, unfitted);
  diag_end_deferral(env->diag);
  if (layout_has_addresses(link->layout)) {
    map_write(env, link->tables, link->layout, &link->gathered);
    headroom_report(env, link->tables);
  }
  if (!diag_failed(env->diag))
    far_errors_report(link->tables);
  return !diag_failed(env->diag);
}

static const char *choose_entry(const struct env *env, const struct link *link) {
  const char *name =
      entry_choose_name(link->plan, link->image.symbols, layout_placement(link->layout)->output_ids,
                        headers_entry_name(env, &link->script));
  // A raw binary records no entry point, and lld does not warn of a missing one.
  bool needs_none =
      layout_raw_format(link->layout) == RAW_BINARY && !env->options->policy.gives_gnu_warnings;
  return needs_none ? NULL : name;
}

static uint64_t write_parts(const struct env *env, struct link *link, struct output_parts parts) {
  if (!env->options->policy.leaves_room)
    return write_output(&parts).size;
  relink_write(link->relink, env,
               &(struct whole_link){&link->gathered, link->lto.resolution, link->thunks,
                                    link->chunks, parts, link->reach.has_tried_arrangement});
  return parts.headers->file_size;
}

static bool make_output(const struct env *env, struct link *link) {
  const struct tables *tables = link->tables;
  trace_phase(env->trace, "find values");
  got_check_kept(tables);
  plt_check_kept(tables);
  gateway_veneers_check_addresses(env, &tables->image);
  struct reloc_sections relocs = reloc_sections_plan(tables);
  if (diag_failed(env->diag))
    return false;
  struct contents_job job = chunk_writer_prepare(tables, link->thunks, &relocs);
  struct early_sections early = write_early_sections(&job, link->layout);
  if (!begin(env, "create output"))
    return false;
  layout_place_unloaded(link->layout, early.stored);
  if (diag_failed(env->diag))
    return false;
  struct headers headers = headers_plan(tables, &relocs, &early, choose_entry(env, link));
  struct debug_file debug_file = debug_file_plan(tables, link->layout, &early, &headers);
  if (!diag_checkpoint(env->diag))
    return false;
  uint64_t size = write_parts(
      env, link, (struct output_parts){job, link->layout, &early, &headers, &debug_file});
  if (!diag_checkpoint(env->diag))
    return false;
  size_report_write(env, tables, &headers, size);
  import_library_write(env, link->tables);
  dependency_file_write(env);
  return begin(env, "publish");
}

// `link` has the plan, sections and symbols read-only; a step that changes one is handed it.
static bool choose_contents(struct env *env, struct link *link) {
  struct plan *plan = read_inputs(env, link);
  struct section_table *sections = plan ? choose_files(env, link) : NULL;
  // The map is how one finds what brought in an undefined or a duplicate symbol.
  if (env->run->map_path || env->run->cref)
    diag_begin_deferral(env->diag);
  struct symbol_table *symbols = sections ? settle_symbols(env, link, plan, sections) : NULL;
  return symbols && find_live_sections(env, link, plan, sections, symbols) &&
         size_sections(env, link, symbols);
}

bool link_run(struct env *env, struct relink *relink) {
  struct link link = {.env = env, .relink = relink};
  env->source_maps = source_maps_create(env->arena);
  if (relink && relink_changed_objects(relink, env, all_targets)) {
    dependency_file_write(env);
    return begin(env, "publish");
  }
  if (choose_contents(env, &link) && place_sections(env, &link) && make_output(env, &link))
    return true;
  diag_end_deferral(env->diag);
  unread_open(env, &link.script);
  return false;
}
