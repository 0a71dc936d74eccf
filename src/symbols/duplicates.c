#include "symbols/duplicates.h"

#include "explain/source_map.h"
#include "input/ir.h"
#include "model/candidate.h"
#include "options/options.h"

struct duplicate {
  const struct env *env;
  const struct section_table *sections;
  struct str name;
  uint64_t definitions[2];
};

static const char *place_in_object(const struct duplicate *duplicate, uint64_t candidate) {
  uint32_t file_id = candidate_file_id(candidate), index = candidate_symbol_index(candidate);
  const struct input_file *file = duplicate->sections->inputs.items[file_id];
  if (file->symbols[index].section_index == SHN_ABS || ir_is_source_of(file))
    return file->name;
  uint32_t id = duplicate->sections->objects[file_id].ids[input_file_symbol_section(file, index)];
  return section_describe_place(duplicate->env, duplicate->sections, id,
                                file->symbols[index].value);
}

static const char *remedy_for(const struct duplicate *duplicate, const char *const *lines) {
  const struct input_file *const *files = duplicate->sections->inputs.items;
  const struct input_file *a = files[candidate_file_id(duplicate->definitions[0])];
  const struct input_file *b = files[candidate_file_id(duplicate->definitions[1])];
  if (a != b && !a->archive_path && text_equal(a->name, b->name))
    return "the file is linked twice; name it once";
  if (lines[0] && lines[1] && text_equal(lines[0], lines[1]))
    return "one line was compiled twice; if it is in a header, make it inline, static or extern";
  return "keep one definition, or make them static or inline";
}

static const char *elaborate(const void *context, const char *summary UNUSED) {
  const struct duplicate *duplicate = context;
  const struct env *env = duplicate->env;
  const char *lines[2], *places[2];
  for (size_t i = 0; i < COUNT_OF(lines); i++) {
    uint64_t candidate = duplicate->definitions[i];
    lines[i] = source_map_definition(env, duplicate->sections, candidate_file_id(candidate),
                                     candidate_symbol_index(candidate));
    places[i] = place_in_object(duplicate, candidate);
    if (lines[i])
      places[i] = text_format(env->arena, "%s, from %s", lines[i], places[i]);
  }
  return text_format(env->arena, "duplicate symbol: %s\n  defined at %s\n  defined at %s\n  %s",
                     symbol_describe_name(env, duplicate->name), places[0], places[1],
                     remedy_for(duplicate, lines));
}

void duplicates_report(const struct env *env, const struct section_table *sections, struct str name,
                       uint64_t first, uint64_t second) {
  struct duplicate duplicate = {env, sections, name, {first, second}};
  // The summary only gives the order: that of the second definitions.
  diag_report(env->diag, !env->options->output.noinhibit_exec,
              (struct diag_details){elaborate, &duplicate, sizeof duplicate, true},
              "duplicate %u %u", candidate_file_id(second), candidate_symbol_index(second));
}
