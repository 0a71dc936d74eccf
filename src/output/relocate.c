#include "output/relocate.h"

#include "debug/dead_code.h"
#include "output/reloc_faults.h"
#include "output/reloc_parts.h"
#include "target/restate.h"

static uint64_t subject_value(const struct apply_job *job, const struct elf_reloc *reloc,
                              enum reloc_action action) {
  const struct section_writer *writer = job->context;
  return tables_subject_value(writer->shared->tables, &job->bases, writer->file_id, reloc,
                              job->table.values[reloc->symbol_index], action);
}

static uint8_t symbol_type(const struct apply_job *job, const struct elf_reloc *reloc) {
  const struct section_writer *writer = job->context;
  const struct image *image = writer->image;
  uint32_t id = image_symbol_id(image, writer->file_id, reloc->symbol_index);
  return id ? image->symbols->items[id].type
            : (uint8_t)elf_symbol_type(&job->table.symbols[reloc->symbol_index]);
}

static bool has_slot(const struct apply_job *job, const struct elf_reloc *reloc,
                     enum reloc_action action) {
  const struct section_writer *writer = job->context;
  const struct image *image = writer->image;
  uint32_t id = image_symbol_id(image, writer->file_id, reloc->symbol_index);
  return image->needs->of[id] & (action == ACTION_GOT ? NEED_GOT : NEED_GOT_TP_OFFSET);
}

static const struct output_section *symbol_output(const struct apply_job *job,
                                                  const struct elf_reloc *reloc) {
  const struct section_writer *writer = job->context;
  const struct image *image = writer->image;
  struct symbol symbol = symbol_of_file(image->symbols, writer->file_id, reloc->symbol_index);
  return &image->placement->outputs[placement_symbol_output_id(image->placement, &symbol)];
}

static uint64_t symbol_section_addr(const struct apply_job *job, const struct elf_reloc *reloc) {
  return symbol_output(job, reloc)->addr;
}

static const char *symbol_section_name(const struct apply_job *job, const struct elf_reloc *reloc) {
  return symbol_output(job, reloc)->index ? symbol_output(job, reloc)->name : NULL;
}

static const struct elf_reloc *file_table_entry(const struct apply_job *job,
                                                const struct elf_reloc *reloc) {
  const struct section_writer *writer = job->context;
  const struct target *target = writer->shared->env->target;
  const struct image *image = writer->image;
  const struct section *table = &image->sections->items[writer->file_table_id];
  const struct elf_symbol *record = &job->table.symbols[reloc->symbol_index];
  if (!writer->file_table_id || !section_is_loaded(table) || table->index >= SHN_LORESERVE ||
      record->section_index != table->index || elf_symbol_binding(record) != STB_LOCAL)
    return NULL;
  const struct elf_reloc *entry = section_find_word_reloc(
      table, record->value + (uint64_t)reloc->addend, elf_word_size(target->format));
  if (!entry || entry->type != target->dynamic.word)
    return NULL;
  uint8_t action = image->scan->actions[writer->file_table_id][entry - table->relocs] & ACTION_MASK;
  bool is_own = action == ACTION_RELATIVE ||
                (action == ACTION_DIRECT && !job->bases.is_pic &&
                 symbol_of_file(image->symbols, writer->file_id, entry->symbol_index).kind ==
                     SYMBOL_IN_SECTION);
  return is_own ? entry : NULL;
}

static void report(const struct apply_job *job, const struct elf_reloc *reloc,
                   enum apply_fault fault, uint64_t value) {
  const struct section_writer *writer = job->context;
  if (job->input_relocs)
    reloc = &job->input_relocs[reloc - job->relocs];
  reloc_fault_report(writer->shared->env, writer->image, writer->section_id, reloc, fault, value);
}

// Whether the code that the relocation was for is rewritten.
static bool is_relaxed(const struct target *target, const struct elf_reloc *reloc, uint8_t action) {
  if (action == ACTION_SKIP)
    return target->relocs.types[reloc->type].subject != SUBJECT_NONE;
  return action >= ACTION_RELAX_GOT && action <= ACTION_RELAX_DESC_TO_LE;
}

static void apply_and_keep(struct section_writer *writer) {
  const struct env *env = writer->shared->env;
  struct apply_job *job = &writer->job;
  job->kept_relocs = vec_reserve(&writer->scratch->kept_relocs, job->reloc_count);
  memcpy(job->kept_relocs, job->relocs, job->reloc_count * sizeof *job->relocs);
  if (env->options->policy.applies_relocs) {
    for (size_t i = 0; job->actions && i < job->reloc_count; i++)
      if (is_relaxed(env->target, &job->relocs[i], job->actions[i] & ACTION_MASK))
        restate_as_none(job, &job->relocs[i]);
    env->target->relocs.apply(job);
  }
  reloc_sections_write(&(struct reloc_copy){env, writer->image, writer->shared->relocs,
                                            writer->section_id, writer->file_table_id, job,
                                            writer->shared->buffer});
}

void relocate(struct section_writer *writer, const struct elf_reloc *relocs, const uint8_t *actions,
              size_t count) {
  writer->job.relocs = relocs;
  writer->job.actions = actions;
  writer->job.reloc_count = count;
  const struct env *env = writer->shared->env;
  if (LIKELY(!env->options->output.emit_relocs) ||
      (env->options->policy.applies_relocs &&
       !writer->image->kept_relocs->counts[writer->section_id]))
    reloc_parts_apply(env, &writer->job,
                      writer->image->sections->items[writer->section_id].flags & SHF_EXECINSTR);
  else if (count)
    apply_and_keep(writer);
}

// Whether a reference to a function folded by ICF goes to its leader, not to the tombstone. Two
// functions must not claim one address in DWARF, but .debug_line follows, for breakpoints, as do
// other tools' sections.
static bool follows_folds(const struct section *section) {
  return section->reloc_count && !section_is_loaded(section) &&
         (!text_after(section->name, ".debug") || text_after(section->name, ".debug_line"));
}

// Under -gsplit-dwarf, GCC asks for a thread-local variable's address where a debugger expects its
// offset in the block. On some targets compilers always do.
static bool may_have_tls_addresses(const struct target *target, const struct section *section) {
  return text_equal(section->name, ".debug_addr") ||
         (target->tls.has_addresses_in_dwarf && text_equal(section->name, ".debug_info"));
}

static void turn_tls_addresses_into_offsets(const struct section_writer *writer) {
  const struct target *target = writer->shared->env->target;
  const struct apply_job *job = &writer->job;
  struct elf_format format = target->format;
  for (const struct elf_reloc *reloc = job->relocs; reloc < job->relocs + job->reloc_count;
       reloc++) {
    const struct reloc_type *type = target_reloc_type(target, reloc->type);
    if (!type || type->subject != SUBJECT_SYMBOL || reloc->symbol_index >= job->table.count ||
        !range_fits(reloc->offset, elf_word_size(format), job->size) ||
        symbol_type(job, reloc) != STT_TLS || job->table.kinds[reloc->symbol_index] != VALUE_PLAIN)
      continue;
    uint8_t *place = job->bytes + reloc->offset;
    elf_write_word(format, place,
                   elf_read_word(format, place) - writer->image->placement->tls.addr);
  }
}

void relocate_unloaded(struct section_writer *writer, const struct section *section) {
  const struct env *env = writer->shared->env;
  const struct elf_reloc *relocs = section_relocs(env, writer->image->sections, writer->section_id,
                                                  writer->job.bytes, &writer->scratch->relocs);
  const uint8_t *kinds = writer->job.table.kinds;
  if (writer->kinds_with_folds && follows_folds(section))
    writer->job.table.kinds = writer->kinds_with_folds;
  writer->job.tombstone =
      dead_code_tombstone(env->options, section->name, writer->shared->needs_high_tombstone);
  if (relocs)
    relocate(writer, relocs, NULL, section->reloc_count);
  if (relocs && writer->image->placement->tls.memory_size && env->options->policy.applies_relocs &&
      may_have_tls_addresses(env->target, section))
    turn_tls_addresses_into_offsets(writer);
  writer->job.table.kinds = kinds;
}

static uint32_t find_file_table(const struct env *env, const struct image *image,
                                uint32_t file_id) {
  uint32_t id = section_find_file_table(env, image->sections, file_id);
  return chunks_has(image->chunks, id) ? id : SECTION_NONE;
}

struct section_writer relocate_open_file(const struct contents_job *job, uint32_t file_id,
                                         unsigned worker) {
  const struct env *env = job->env;
  const struct image *image = &job->tables->image;
  struct section_writer writer = {.shared = job,
                                  .image = image,
                                  .file_id = file_id,
                                  .file_table_id = find_file_table(env, image, file_id),
                                  .job = {.bases = job->bases,
                                          .subject_value = subject_value,
                                          .symbol_type = symbol_type,
                                          .has_slot = has_slot,
                                          .symbol_section_addr = symbol_section_addr,
                                          .file_table_entry = file_table_entry,
                                          .symbol_section_name = symbol_section_name,
                                          .report = report}};
  if (!file_id || !env->options->policy.applies_relocs)
    return writer;
  struct value_scratch *scratch = &job->scratch[worker].values;
  writer.job.table = values_of_file(env, image, &job->globals, file_id, scratch);
  writer.job.file_table_addr = image_addr(image, writer.file_table_id);
  if (env->options->sections.icf == FOLD_NOTHING)
    return writer;
  const struct object *object = &image->sections->objects[file_id];
  for (uint32_t id = object->first_id; id < object->end_id && !writer.kinds_with_folds; id++)
    if (follows_folds(&image->sections->items[id]))
      writer.kinds_with_folds = values_kinds_with_folds(env, image, file_id, scratch);
  return writer;
}
