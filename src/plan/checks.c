#include "plan/checks.h"

#include <inttypes.h>
#include <strings.h>

#include "input/identify.h"
#include "options/parse.h"
#include "target/target.h"

// Whether `name` is `format`, perhaps for some system, as elf64-x86-64-freebsd is.
static bool is_variant_of(const char *name, const char *format) {
  const char *system = text_after(name, format);
  return system && (!*system || *system == '-');
}

// Beside elf64-littleaarch64, GNU ld takes elf64-little and lld takes elf64-aarch64.
static bool is_format_of(const struct env *env, const char *name) {
  const struct target *target = env->target;
  const char *class = target->format.is_64_bit ? "elf64-" : "elf32-";
  const char *byte_order = target->format.is_big_endian ? "big" : "little";
  const char *rest = text_after(name, class), *own_rest = target->format_name + strlen(class);
  const char *machine = text_after(own_rest, byte_order);
  return rest && (is_variant_of(rest, own_rest) || text_equal(rest, byte_order) ||
                  (machine && is_variant_of(rest, machine)));
}

static enum raw_format check_format(const struct env *env, const struct script *script) {
  const struct options *options = env->options;
  const char *name = options->output.format                       ? options->output.format
                     : options_target_flag(options, "-EB", "-EL") ? script->big_endian_format
                     : options_target_flag(options, "-EL", "-EB") ? script->little_endian_format
                                                                  : script->output_format;
  if (!name)
    return RAW_NONE;
  for (enum raw_format format = RAW_BINARY; format < RAW_FORMAT_COUNT; format++) {
    if (!text_equal(name, raw_format_name(format)))
      continue;
    if (!options->policy.makes_segments)
      diag_error(env->diag, "-r makes an object, so the output format cannot be %s", name);
    return format;
  }
  if (!is_format_of(env, name))
    diag_error(env->diag,
               "cannot write the output format %s; this link can give %s, binary, ihex or srec, "
               "and objcopy makes the others",
               name, env->target->format_name);
  return RAW_NONE;
}

// lld ignores OUTPUT_ARCH, so a script written for lld may name any architecture.
static void check_architecture(const struct env *env, const struct script *script) {
  const struct target *target = env->target;
  if (script->architecture && env->options->policy.gives_gnu_errors &&
      !identify_is_architecture_of(target, script->architecture))
    script_error(env, script->architecture_place,
                 "this script is for %s, but the link is for %s; use another script, or write "
                 "OUTPUT_ARCH(%s)",
                 script->architecture, target->name, target->architectures[0]);
}

// Inside an output section, whatever is no command is read as the name of a file.
static void report_missing_file(const struct env *env, const struct placed_file *file) {
  const char *name = *file->path;
  if (text_after(name, "//"))
    script_error(env, file->place, SCRIPT_COMMENT_HINT);
  else if (env->options->policy.reads_lld_scripts)
    return; // To lld a plain name is a pattern like any other.
  else if (strpbrk(name, "./"))
    script_error(env, file->place,
                 "there is no input file %s; correct it, or write *%s for a file in any directory "
                 "that need not exist",
                 name, text_base_name(name));
  else
    script_error(env, file->place,
                 "%s is neither an input file nor a command that can stand in an output section",
                 name);
}

enum raw_format plan_check_script(const struct env *env, const struct script *script,
                                  struct input_files inputs) {
  enum raw_format format = check_format(env, script);
  check_architecture(env, script);
  struct str_map paths = {0}; // With the names of archive members.
  vec_each (file, &script->placed_files) {
    // LTO's objects, OUTPUT.lto.N.o, are yet to be made.
    if (file->is_found || strstr(*file->path, ".lto."))
      continue;
    for (uint32_t id = paths.count ? inputs.count : 0; id < inputs.count; id++)
      str_map_add(&paths, str_from(inputs.items[id]->path), 0);
    if (!str_map_find(&paths, str_from(*file->path)))
      report_missing_file(env, file);
  }
  str_map_free(&paths);
  return format;
}

// Whether the output section takes room in memory, or gives a symbol an address there.
static bool needs_address(const struct plan_output *output, uint32_t traits) {
  if (output->syntax->type == TYPE_NOT_ALLOCATED || output->is_disabled)
    return false;
  bool has_data = false, has_assignments = false;
  vec_each (step, &output->steps) {
    has_data |= step->kind == STATEMENT_DATA;
    has_assignments |= step->kind == STATEMENT_ASSIGNMENT;
  }
  return has_data || (traits ? traits & SHF_ALLOC : has_assignments);
}

// Whether `name` is a misspelling of /DISCARD/, such as /DISCARD or /discard/.
static bool is_almost_discard(const char *name) {
  const char *word = name + strspn(name, "/");
  size_t size = strcspn(word, "/");
  return size == strlen("DISCARD") && strncasecmp(word, "DISCARD", size) == 0 &&
         !text_equal(name, "discard");
}

static void check_output(const struct env *env, const struct plan *plan,
                         const struct plan_output *output, uint32_t traits) {
  const struct output_description *syntax = output->syntax;
  const char *const regions[] = {syntax->region, syntax->load_region};
  for (size_t i = 0; i < COUNT_OF(regions); i++)
    if (regions[i] && !plan_find_region(plan, regions[i]))
      script_report(env, needs_address(output, traits), output->place,
                    "no MEMORY command declares a region named %s", regions[i]);
  if (plan->policy->reads_lld_scripts || !traits)
    return;
  if (is_almost_discard(syntax->name))
    script_warning(env, output->place, "%s is an output section like any other; /DISCARD/ discards",
                   syntax->name);
  if (plan->commands->has_segment_list)
    return;
  vec_each (name, &syntax->segment_names)
    if (!text_equal(*name, "NONE") && needs_address(output, traits))
      script_error(env, output->place, "no PHDRS command declares a segment named %s", *name);
}

// The headers are at the start of the file, and loaders need the segments in ascending order.
static void check_header_segments(const struct env *env, const struct plan *plan) {
  const struct segment_request *without_headers = NULL;
  vec_each (segment, &plan->commands->segments) {
    if (segment->type->kind != EXPR_NUMBER || segment->type->number != PT_LOAD)
      continue;
    if (!segment->has_file_header && !segment->has_segment_table)
      without_headers = without_headers ? without_headers : segment;
    else if (without_headers)
      script_error(env, segment->place,
                   "segment %s loads the headers, so it must be listed before %s", segment->name,
                   without_headers->name);
  }
}

// With an unaligned -Ttext-segment the first segment begins at the page boundary below, which may
// be taken or unmappable.
static void check_base_address(const struct env *env, const struct plan *plan) {
  const struct options *options = env->options;
  uint64_t page_size =
      options->layout.max_page_size ? options->layout.max_page_size : env->target->common_page_size;
  uint64_t base;
  if (plan->default_script && !plan->raw_format && options->policy.makes_segments &&
      options->layout.paging == PAGING_ON_DEMAND &&
      plan_segment_start(env, "text-segment", &base) && base % page_size)
    diag_warning(env->diag,
                 "the base address %#" PRIx64 " is not a multiple of the page size, %#" PRIx64
                 ", so the first segment begins below it; align it, or lower -z max-page-size",
                 base, page_size);
}

void plan_check_outputs(const struct env *env, const struct plan *plan,
                        const uint32_t *output_traits) {
  for (uint32_t id = 1; id < plan->outputs.count; id++)
    if (plan->outputs.items[id].origin == ORIGIN_SCRIPT)
      check_output(env, plan, &plan->outputs.items[id], output_traits[id]);
  if (!plan->policy->reads_lld_scripts)
    check_header_segments(env, plan);
  check_base_address(env, plan);
  vec_each (late, &plan->late_insertions)
    if (!plan_find_output(plan, late->syntax->anchor))
      script_error(env, late->syntax->place, "there is no output section %s to insert next to",
                   late->syntax->anchor);
  vec_each (ban, &plan->commands->cross_ref_bans)
    vec_each (name, &ban->sections)
      if (!plan_find_output(plan, *name) && plan->policy->gives_gnu_warnings)
        script_warning(env, ban->place, "there is no output section named %s", *name);
}

void plan_check_classes(const struct env *env, const struct plan *plan,
                        const struct section_table *sections, const uint32_t *rule_ids) {
  if (!plan->commands->classes.count)
    return;
  bool *is_reported = arena_array(env->arena, bool, plan->commands->classes.count);
  for (uint32_t id = 1; id < sections->count; id++) {
    const struct plan_rule *rule = &plan->rules.items[rule_ids[id]];
    if (!rule->catches_unplaced || is_reported[rule->syntax->section_class->number])
      continue;
    const struct section_class *class = rule->syntax->section_class;
    is_reported[class->number] = true;
    script_error(env, class->place,
                 "class %s takes %s, which no output section places; add CLASS(%s) to one",
                 class->name, section_describe(env, sections, id), class->name);
  }
}
