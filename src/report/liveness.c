// --print-gc-sections and --why-live: what garbage collection decided.
#include "base/atomic.h"
#include "base/demangle.h"
#include "explain/describe.h"
#include "report/listing.h"
#include "report/report_file.h"
#include "report/reports.h"
#include "script/glob.h"

enum { FILES_PER_TASK = 8 };

static void list_collected(const struct listing *listing, const void *context UNUSED,
                           size_t file_id) {
  const struct matches *matches = listing->image->matches;
  const struct section_table *sections = listing->image->sections;
  const struct object *object = &sections->objects[file_id];
  for (uint32_t id = object->first_id; file_id && id < object->end_id; id++) {
    const struct section *section = &sections->items[id];
    if (!chunks_has(listing->image->chunks, id) && matches->output_ids[id] && section->size &&
        section->kind != SECTION_UNUSED)
      report_line(listing->env, listing->stream, "removing unused section %s:(%s)",
                  section_file(sections, id)->name, section->name);
  }
}

struct definition {
  uint32_t file_id, symbol_index, section_id;
};

typedef VEC(struct definition) definition_vec;

struct inquiry {
  const struct env *env;
  const struct image *image;
  definition_vec *found; // By file id.
  uint8_t *is_matched;   // By pattern.
  FILE *stream;
};

static bool is_asked_for(const struct inquiry *inquiry, struct str name, byte_vec *scratch) {
  const text_vec *patterns = &inquiry->env->run->why_live;
  struct str plain = demangle_into(scratch, name);
  bool is_asked = false;
  for (size_t i = 0; i < patterns->count; i++) {
    if (str_equal(str_from(patterns->items[i]), plain) || glob_match(patterns->items[i], name) ||
        glob_match(patterns->items[i], plain)) {
      relaxed_store(&inquiry->is_matched[i], true);
      is_asked = true;
    }
  }
  return is_asked;
}

static void find_in_file(void *context, size_t file_id, unsigned worker UNUSED) {
  const struct inquiry *inquiry = context;
  const struct symbol_table *symbols = inquiry->image->symbols;
  const struct input_file *file = symbols->sections->inputs.items[file_id];
  if (!symbols->sections->objects[file_id].ids)
    return;
  byte_vec scratch = {0};
  for (uint32_t index = 1; index < file->symbol_count; index++) {
    struct symbol symbol = symbol_of_file(symbols, (uint32_t)file_id, index);
    struct str name = symbol_name_without_version(str_from(input_file_symbol_name(file, index)));
    if (symbol.kind == SYMBOL_IN_SECTION && symbol.file_id == file_id && symbol.index == index &&
        symbol.type != STT_SECTION && is_asked_for(inquiry, name, &scratch))
      vec_push(&inquiry->found[file_id],
               (struct definition){(uint32_t)file_id, index, symbol.section_id});
  }
  vec_free(&scratch);
}

static const char *describe_root(const struct inquiry *inquiry, uint32_t section_id) {
  const struct env *env = inquiry->env;
  const struct image *image = inquiry->image;
  struct live_step step = image->scan->live_steps[section_id];
  if (step.cause == LIVE_BY_SYMBOL) {
    uint16_t flags = image->symbols->items[step.detail].flags;
    return text_format(env->arena, "%s is %s", symbol_describe(env, image->symbols, step.detail),
                       flags & SYMBOL_IS_ROOT       ? "the entry, or named by an option or a script"
                       : flags & SYMBOL_IS_EXPORTED ? "exported"
                                                    : "visible to the loader");
  }
  return text_format(env->arena, "%s %s", section_describe(env, image->sections, section_id),
                     image->matches->is_kept[section_id] ? "is under KEEP in the layout"
                     : image->sections->items[section_id].flags & SHF_GNU_RETAIN
                         ? "is marked to be retained"
                         : "is of a kind that is always kept");
}

static const char *describe_step(const struct inquiry *inquiry, struct live_step step) {
  const struct env *env = inquiry->env;
  const struct section_table *sections = inquiry->image->sections;
  if (step.cause == LIVE_BY_UNWINDING || step.cause == LIVE_BY_GROUP_OR_LINK)
    return text_format(env->arena, "%s %s",
                       step.cause == LIVE_BY_UNWINDING ? "needed to unwind" : "goes with",
                       section_describe(env, sections, step.parent_id));
  uint64_t offset = sections->items[step.parent_id].relocs[step.detail].offset;
  return text_format(env->arena, "%sreferenced by %s",
                     step.cause == LIVE_BY_BOUNDS ? "its __start_ or __stop_ symbol is "
                     : step.cause == LIVE_BY_ASSIGNMENT
                         ? "a symbol that a script computes from it is "
                         : "",
                     describe_reference(env, sections, step.parent_id, offset));
}

// A path stops where it joins one that has been printed, so the report grows no faster than the
// link.
static void explain(const struct inquiry *inquiry, struct definition definition,
                    uint8_t *is_explained) {
  const struct env *env = inquiry->env;
  const struct section_table *sections = inquiry->image->sections;
  const struct live_step *steps = inquiry->image->scan->live_steps;
  const struct input_file *file = sections->inputs.items[definition.file_id];
  uint32_t id = definition.section_id;
  bool is_collected = env->options->sections.gc_sections;
  report_line(
      env, inquiry->stream, "%s, in %s, is %s",
      symbol_describe_name(env, str_from(input_file_symbol_name(file, definition.symbol_index))),
      section_describe(env, sections, id),
      !steps[id].cause ? "not live"
      : is_collected   ? "live"
                       : "live, as there is no --gc-sections");
  if (!steps[id].cause || !is_collected)
    return;
  for (; steps[id].parent_id; id = steps[id].parent_id) {
    if (is_explained[id] && id != definition.section_id) {
      fputs("  and so on, as above\n", inquiry->stream);
      return;
    }
    is_explained[id] = true;
    report_line(env, inquiry->stream, "  %s", describe_step(inquiry, steps[id]));
  }
  report_line(env, inquiry->stream, "  %s", describe_root(inquiry, id));
}

static void explain_all(const struct env *env, const struct image *image, FILE *stream) {
  const text_vec *patterns = &env->run->why_live;
  uint32_t file_count = image->sections->inputs.count;
  struct inquiry inquiry = {env, image, arena_array(env->arena, definition_vec, file_count),
                            arena_array(env->arena, uint8_t, patterns->count), stream};
  pool_for(env->pool, file_count, find_in_file, &inquiry);
  uint8_t *is_explained = arena_array(env->arena, uint8_t, image->sections->count);
  for (definition_vec *found = inquiry.found; found < inquiry.found + file_count; found++) {
    vec_each (definition, found)
      explain(&inquiry, *definition, is_explained);
    vec_free(found);
  }
  for (size_t i = 0; i < patterns->count; i++)
    if (!inquiry.is_matched[i])
      report_line(env, stream, "%s matches no symbol in a section of a linked object",
                  patterns->items[i]);
}

void liveness_report(const struct env *env, const struct image *image) {
  bool lists_collected = env->run->print_gc_sections && image->scan->is_sound;
  if (!lists_collected && !image->scan->live_steps)
    return;
  struct report_file file = report_file_open(env, "-", "the report on live sections");
  if (lists_collected)
    listing_each(&(struct listing){env, image, file.stream}, image->sections->inputs.count,
                 FILES_PER_TASK, list_collected, NULL);
  if (image->scan->live_steps)
    explain_all(env, image, file.stream);
  report_file_close(env, file);
}
