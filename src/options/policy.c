#include "options/policy.h"

#include "options/options.h"
#include "script/syntax.h"

static bool places_sections(const struct script_layout *commands) {
  if (!commands)
    return false;
  vec_each (statement, &commands->statements)
    if ((*statement)->kind != STATEMENT_ASSIGNMENT || !(*statement)->assignment.name)
      return true;
  return commands->replaces_default || commands->insertions.count || commands->overwrites.count ||
         commands->regions.count || commands->has_segment_list || commands->cross_ref_bans.count;
}

static bool orders_sections(const struct options *options) {
  const struct order_options *order = &options->order;
  return order->sort_section || order->symbol_file || order->section_file ||
         order->call_graph_file || order->shuffles.count || order->sorts_for_startup ||
         order->compression_sort;
}

// Each of these either says where bytes must go, or makes all of them depend on every input.
static const char *find_room_obstacle(const struct options *options, const struct script *script) {
  const char *format = options->output.format ? options->output.format : script->output_format;
  const struct {
    bool is_present;
    const char *name;
  } obstacles[] = {
      {options->output.kind == OUTPUT_RELOCATABLE, "-r"},
      {options->output.emit_relocs, "--emit-relocs"},
      {format && !text_after(format, "elf"), "a raw image"},
      {places_sections(script->layout), "a script that places sections"},
      {options->layout.section_starts.count, "--section-start"},
      {options->layout.paging != PAGING_ON_DEMAND, "-n or -N"},
      {options->sections.unique || options->sections.unique_patterns.count, "--unique"},
      {orders_sections(options), "an option that orders sections"},
      {options->sections.icf != FOLD_NOTHING, "--icf"},
      {options->debug.compression, "--compress-debug-sections"},
      {options->debug.compressed_sections.count, "--compress-sections"},
      {options->debug.gc_debug_info, "--gc-debug-info"},
      {options->debug.gdb_index, "--gdb-index"},
      {options->debug.debug_names, "--debug-names"},
  };
  for (size_t i = 0; i < COUNT_OF(obstacles); i++)
    if (obstacles[i].is_present)
      return obstacles[i].name;
  return NULL;
}

static struct policy choose(const struct options *options, const struct script_layout *commands) {
  bool is_final = options->output.kind != OUTPUT_RELOCATABLE, is_lld = options->is_named_lld;
  bool forces_commons = !is_final && commands && commands->forces_common_allocation;
  bool forces_groups =
      options->sections.force_group_allocation || (commands && commands->forces_group_allocation);
  enum choice commons = forces_commons ? CHOICE_YES : options->symbols.define_common;
  return (struct policy){
      .applies_relocs = is_final,
      .edits_code = is_final,
      .merges_strings = is_final,
      .joins_sections = is_final,
      .makes_segments = is_final,
      .makes_tables = is_final,
      .defines_symbols = is_final,
      .binds_symbols = is_final,
      .consumes_notes = is_final,
      .finishes_lto = is_final,
      .allocates_commons = commons == CHOICE_DEFAULT ? is_final : commons == CHOICE_YES,
      .keeps_groups = !is_final && !forces_groups,
      .gives_gnu_warnings = !is_lld,
      .gives_gnu_errors = !is_lld,
      .loads_indirect_libraries = !is_lld,
      .yields_to_libraries = !is_lld,
      .exports_gnu_symbols = !is_lld,
      .infers_execstack = !is_lld,
      .keeps_patch_sites = !is_lld,
      .has_bare_emulations = !is_lld,
      .uses_small_data_base = options->machine.relax_gp == CHOICE_DEFAULT
                                  ? !is_lld
                                  : options->machine.relax_gp == CHOICE_YES,
      .reads_lld_scripts = is_lld,
      .reads_lld_versions = is_lld,
      .extracts_in_lld_order = is_lld,
      .always_has_phdr = is_lld,
      .lists_null_symbols = is_lld,
      .uses_lld_lto_names = is_lld,
      .orders_lld_gateways = is_lld,
      .prints_lld_map = is_lld,
      .makes_gnu_image =
          is_final && !is_lld && !options_is_pic(options) && commands && commands->replaces_default,
  };
}

bool policy_parses_lld_scripts(const struct options *options) {
  return options->is_named_lld;
}

void policy_settle(struct env *env, const struct script *script) {
  struct options *options = arena_copy(env->arena, env->options, 1, sizeof *options);
  struct run_options *run = arena_copy(env->arena, env->run, 1, sizeof *run);
  env->options = options;
  env->run = run;
  options->policy = choose(options, script->layout);
  if (options->output.incremental) {
    options->policy.room_obstacle = find_room_obstacle(options, script);
    options->policy.leaves_room = !options->policy.room_obstacle;
  }
  // OUTPUT in a script yields to -o, and LIST to -Map.
  if (script->output_path && !options->output.is_named)
    options->output.path = script->output_path;
  if (script->prints_map && !run->map_path)
    run->map_path = "-";
  if (options->output.kind == OUTPUT_RELOCATABLE && options->sections.gc_sections &&
      !options->output.entry && !script->entry && !options->symbols.undefined.count &&
      !options->symbols.required.count && !script->extern_symbols.count)
    diag_error(env->diag,
               "-r --gc-sections would remove everything; name what to keep with -e or -u");
}

static struct policy *revise(struct env *env) {
  struct options *options = arena_copy(env->arena, env->options, 1, sizeof *options);
  env->options = options;
  return &options->policy;
}

void policy_note_library(struct env *env) {
  if (env->options->policy.makes_gnu_image)
    revise(env)->makes_gnu_image = false;
}

void policy_leave_no_room(struct env *env, const char *obstacle) {
  if (!env->options->policy.leaves_room)
    return;
  struct policy *policy = revise(env);
  policy->leaves_room = false;
  policy->room_obstacle = obstacle;
}
