#include "relink/limits.h"

#include "io/input_log.h"
#include "options/parse.h"
#include "script/syntax.h"

// Beyond this size, debug sections' members may be reordered: see dwarf_order_is_needed().
#define SECTION_SIZE_LIMIT (UINT64_C(3) << 30)

static bool has_reports(const struct run_options *run) {
  return run->verbose || run->warn_common || run->warn_backrefs || run->print_output_format ||
         run->print_memory_usage || run->print_reloc_headroom || run->print_gc_sections ||
         run->cref || run->trace || run->trace_symbols.count || run->why_live.count ||
         run->map_path || run->why_extract_path || run->archive_stats_path || run->reproduce_path ||
         run->implib_path || options_look_at_sizes(run);
}

const char *limits_of_options(const struct env *env) {
  const struct options *options = env->options;
  if (has_reports(env->run) ||
      options_target_report(options, "-z execute-only-report=", false) != REPORT_IGNORE)
    return "a report or a warning needs all the objects";
  if (options->input.remappings.count || input_log_is_replay(env))
    return "inputs are remapped";
  if (options->debug.retain_symbols_file || options->debug.unique_symbol ||
      options->output.nosectionheader || options->sections.gc_keep_exported ||
      options->sections.start_stop_gc || options->symbols.undefined_globs.count ||
      options->layout.execute_only || options->relocs.pack_android ||
      options->machine.memtag_mode > MEMTAG_NONE)
    return "an option ties each object to all the others";
  return NULL;
}

static bool is_target_simple(const struct target *target) {
  return !target->shrink && !target->sections.unwind_index && !target->small_data.symbol &&
         !target->got.file_table_name && !target->relocs.implied_symbol.name &&
         !target->relocs.choose_types;
}

static const char *limit_in_objects(const struct image *image, const struct file_record *records) {
  for (uint32_t id = 1; id < image->sections->inputs.count; id++) {
    const struct object *object = &image->sections->objects[id];
    if (object->has_sframe || object->has_split_stacks || object->wants_libraries)
      return "some object has SFrame tables, split stacks or dependent libraries";
    if ((image->scan->usage.traits[id] & USAGE_SYMBOL_SIZES) ||
        (records[id].flags & FILE_USES_SIZES))
      return "some object depends on the size of a symbol";
    // Whether its relocations count as text relocations depends on the other objects' sections.
    if (records[id].flags & FILE_IS_MADE_WRITABLE)
      return "some object has a section that is writable only because others are";
    for (const struct eh_section *frame = image->scan->frames->by_file[id]; frame;
         frame = frame->next)
      if (frame->foreign_fdes.count)
        return "some object has unwind tables for another's code";
  }
  return NULL;
}

const char *limits_of_link(const struct whole_link *link, const struct file_record *records) {
  const struct tables *tables = link->parts.job.tables;
  const struct env *env = tables->env;
  const struct image *image = &tables->image;
  if (!is_target_simple(env->target))
    return text_format(env->arena, "code for %s depends on the whole link", env->target->name);
  if (image->scan->has_signed_pointers)
    return "the output has signed pointers";
  if (thunks_are_any(link->thunks))
    return "the output has thunks";
  bool is_huge = !image->scan->is_compact || link->has_far_references ||
                 tables->got.far_slots.count || image->frames->is_wide ||
                 tables->has_wide_eh_frame_hdr || tables->symtab.has_large_indices;
  vec_each (id, &image->placement->file_order)
    is_huge |= image->placement->outputs[*id].size > SECTION_SIZE_LIMIT;
  if (is_huge)
    return "the output is near a limit of ELF or DWARF";
  if (image->matches->unloaded_roots.count)
    return "some section that is not loaded keeps others";
  return limit_in_objects(image, records);
}

static bool has_size_of(const struct expr *expr, const char *section_name) {
  if (!expr)
    return false;
  bool is_found = expr->kind == EXPR_SIZEOF && text_equal(expr->name, section_name);
  for (size_t i = 0; !is_found && i < COUNT_OF(expr->operands); i++)
    is_found = has_size_of(expr->operands[i], section_name);
  return is_found;
}

// The scripts of a link that leaves room have no statements but assignments.
bool limits_use_size(const struct script *script, const char *section_name) {
  if (!script->layout)
    return false;
  vec_each (statement, &script->layout->statements)
    if (has_size_of((*statement)->assignment.value, section_name))
      return true;
  return false;
}

bool limits_sort_new_names(const struct env *env, const struct exports *exports) {
  const struct options *options = env->options;
  return options_is_shared(options) || options->exports.all || options_lists_symbols(options) ||
         options->exports.exclude_libs.count || options->exports.default_symver ||
         exports->versions.matcher;
}

bool limits_require_cxx_names(const struct env *env, const struct exports *exports) {
  if (env->options->exports.undefined_version)
    return false;
  vec_each (node, &exports->versions.nodes)
    vec_each (pattern, &node->patterns)
      if (pattern->is_cxx && !pattern->is_local)
        return true;
  return false;
}
