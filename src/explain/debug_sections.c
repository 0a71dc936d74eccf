#include "explain/debug_sections.h"

#include "input/section_table.h"
#include "input/survey.h"
#include "target/target.h"

// Keeps the end of one section's code from being taken for the start of the next.
enum { CODE_SPACING = 16, GATHER_SLACK = 3 };

// NULL for a section that says nothing of lines.
static struct str *slot_for(struct dwarf_sections *dwarf, const char *name) {
  const struct {
    const char *suffix;
    struct str *slot;
  } slots[] = {{"line", &dwarf->line},     {"line_str", &dwarf->line_str},
               {"info", &dwarf->info},     {"str_offsets", &dwarf->str_offsets},
               {"abbrev", &dwarf->abbrev}, {"str", &dwarf->str}};
  const char *suffix = survey_dwarf_kind(name);
  for (size_t i = 0; i < COUNT_OF(slots); i++)
    if (text_equal(suffix, slots[i].suffix))
      return slots[i].slot;
  return NULL;
}

static const uint64_t *place_code(const struct env *env, const struct input_file *file) {
  uint64_t *addrs = arena_array(env->arena, uint64_t, file->section_count);
  uint64_t addr = CODE_SPACING;
  for (uint32_t index = 1; index < file->section_count; index++) {
    if (file->sections[index].flags & SHF_EXECINSTR) {
      addrs[index] = addr;
      addr = align_up(addr + file->sections[index].size + 1, CODE_SPACING);
    }
  }
  return addrs;
}

static struct value_table value_symbols(const struct env *env, const struct input_file *file,
                                        const uint64_t *addrs) {
  uint64_t *values = arena_array(env->arena, uint64_t, file->symbol_count);
  for (uint32_t index = 1; index < file->symbol_count; index++) {
    uint32_t section_index = input_file_symbol_section(file, index);
    if (section_index < file->section_count)
      values[index] = addrs[section_index] + file->symbols[index].value;
  }
  return (struct value_table){
      .values = values,
      .kinds = arena_array(env->arena, uint8_t, file->symbol_count + GATHER_SLACK),
      .symbols = file->symbols,
      .count = file->symbol_count};
}

// A table of the wanted sections alone. Those in groups hold only types and macros.
static const struct section_table *list_sections(const struct env *env,
                                                 const struct input_file *file) {
  const struct input_file **files = arena_array(env->arena, const struct input_file *, 2);
  files[0] = files[1] = file;
  struct survey surveys[2] = {[1] = survey_create(file)};
  struct dwarf_sections dwarf;
  for (uint32_t index = 1; index < file->section_count; index++)
    survey_set_placed(&surveys[1], index,
                      !(file->sections[index].flags & (SHF_ALLOC | SHF_GROUP)) &&
                          slot_for(&dwarf, input_file_section_name(file, index)));
  const struct section_table *table =
      section_table_build(env, (struct input_files){files, 2}, surveys, (uint32_t[2]){0}, false);
  return surveys[1].placed_count ? table : NULL;
}

static uint64_t no_subject(const struct apply_job *job UNUSED, const struct elf_reloc *reloc UNUSED,
                           enum reloc_action action UNUSED) {
  return 0;
}

static uint64_t no_section_addr(const struct apply_job *job UNUSED,
                                const struct elf_reloc *reloc UNUSED) {
  return 0;
}

static const char *no_section_name(const struct apply_job *job UNUSED,
                                   const struct elf_reloc *reloc UNUSED) {
  return NULL;
}

static uint8_t own_type(const struct apply_job *job, const struct elf_reloc *reloc) {
  return (uint8_t)elf_symbol_type(&job->table.symbols[reloc->symbol_index]);
}

static void ignore_fault(const struct apply_job *job UNUSED, const struct elf_reloc *reloc UNUSED,
                         enum apply_fault fault UNUSED, uint64_t value UNUSED) {}

static struct str relocate(const struct env *env, const struct section_table *table, uint32_t id,
                           struct value_table values) {
  const struct section *section = &table->items[id];
  if (!section->reloc_count) {
    const uint8_t *bytes = section_bytes(env, table, id);
    return (struct str){(const char *)bytes, bytes ? section->size : 0};
  }
  struct apply_job job = {.bytes = arena_array(env->arena, uint8_t, section->size),
                          .size = section->size,
                          .reloc_count = section->reloc_count,
                          .table = values,
                          .subject_value = no_subject,
                          .symbol_type = own_type,
                          .symbol_section_addr = no_section_addr,
                          .symbol_section_name = no_section_name,
                          .report = ignore_fault};
  elf_reloc_vec scratch = {0};
  if (section_copy(env, table, id, job.bytes))
    job.relocs = section_relocs(env, table, id, job.bytes, &scratch);
  if (job.relocs)
    env->target->relocs.apply(&job);
  vec_free(&scratch);
  return (struct str){(const char *)job.bytes, job.relocs ? job.size : 0};
}

struct debug_sections debug_sections_load(const struct env *env, const struct input_file *file) {
  struct debug_sections result = {{.is_big_endian = file->format.is_big_endian},
                                  place_code(env, file)};
  struct env quiet = env_muted(env);
  const struct section_table *table = list_sections(&quiet, file);
  if (!table || diag_failed(quiet.diag))
    return result;
  struct value_table values = value_symbols(env, file, result.addrs);
  for (uint32_t id = SYNTHETIC_COUNT; id < table->count; id++) {
    struct str *slot = slot_for(&result.dwarf, table->items[id].name);
    if (!slot->size && table->items[id].data)
      *slot = relocate(&quiet, table, id, values);
  }
  return result;
}
