#include "explain/describe.h"

#include "explain/source_map.h"
#include "input/survey.h"

const char *describe_reloc_symbol(const struct env *env, const struct symbol_table *symbols,
                                  uint32_t file_id, uint32_t symbol_index) {
  const struct input_file *file = symbols->sections->inputs.items[file_id];
  const char *name = input_file_symbol_name(file, symbol_index);
  if (elf_symbol_type(&file->symbols[symbol_index]) == STT_SECTION)
    return text_format(env->arena, "section %s", name);
  return text_format(env->arena, "symbol '%s'", symbol_describe_name(env, str_from(name)));
}

// The file whose copy was kept of the group that holds a section, or 0.
static uint32_t find_group_owner(const struct name_table *names, const struct input_file *file,
                                 uint32_t section_index) {
  struct section_group group = survey_find_group(file, section_index);
  uint32_t id = name_table_find(names, survey_group_name(file, &group));
  return id && names->names[id].group_owner != UINT32_MAX ? names->names[id].group_owner : 0;
}

const char *describe_discard(const struct env *env, const struct symbol_table *symbols,
                             uint32_t file_id, uint32_t symbol_index) {
  struct input_files inputs = symbols->sections->inputs;
  const struct input_file *file = inputs.items[file_id];
  uint32_t section_index = input_file_symbol_section(file, symbol_index);
  if (!section_index || section_index >= file->section_count)
    return "";
  const char *name = input_file_section_name(file, section_index);
  if (symbols->sections->objects[file_id].ids[section_index])
    return text_format(env->arena, "\n  the script discards %s of %s; keep it", name, file->name);
  uint32_t owner_id = find_group_owner(symbols->names, file, section_index);
  if (!owner_id)
    return text_format(env->arena, "\n  %s of %s is never linked", name, file->name);
  return text_format(env->arena,
                     "\n  %s defines it in the discarded section %s; the copy of that group in %s "
                     "was kept and differs, so rebuild both from one source",
                     file->name, name, inputs.items[owner_id]->name);
}

// " in f()", or "".
static const char *within(const struct env *env, const struct input_file *file,
                          struct source_place source) {
  if (!source.symbol_index)
    return "";
  struct str name = str_from(input_file_symbol_name(file, source.symbol_index));
  return text_format(env->arena, " in %s", symbol_describe_name(env, name));
}

const char *describe_reference(const struct env *env, const struct section_table *sections,
                               uint32_t section_id, uint64_t offset) {
  struct source_place source = source_map_find(env, sections, section_id, offset);
  const char *place = section_describe_place(env, sections, section_id, offset);
  const char *owner = within(env, section_file(sections, section_id), source);
  return source.line ? text_format(env->arena, "%s%s, from %s", source.line, owner, place)
                     : text_format(env->arena, "%s%s", place, owner);
}

const char *describe_source(const struct env *env, const struct section_table *sections,
                            uint32_t section_id, uint64_t offset) {
  struct source_place source = source_map_find(env, sections, section_id, offset);
  const char *owner = within(env, section_file(sections, section_id), source);
  if (source.line)
    return text_format(env->arena, "\n  the reference is at %s%s", source.line, owner);
  return *owner ? text_format(env->arena, "\n  the reference is%s", owner) : "";
}

struct problem_place {
  const struct env *env;
  const struct section_table *sections;
  uint32_t section_id;
  uint64_t offset;
};

static const char *add_source(const void *context, const char *summary) {
  const struct problem_place *place = context;
  return text_format(
      place->env->arena, "%s%s", summary,
      describe_source(place->env, place->sections, place->section_id, place->offset));
}

void describe_problem(const struct env *env, const struct section_table *sections, bool is_error,
                      uint32_t section_id, uint64_t offset, const char *problem) {
  struct problem_place place = {env, sections, section_id, offset};
  diag_report(env->diag, is_error, (struct diag_details){add_source, &place, sizeof place, false},
              "%s: %s", section_describe_place(env, sections, section_id, offset), problem);
}
