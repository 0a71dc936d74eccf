#include "synth/reloc_sections.h"

#include <assert.h>

#include "elf/encode.h"

enum { OUTPUTS_PER_TASK = 64, RELOC_NONE = 0, ELF32_SYMBOL_LIMIT = 1 << 24 };

struct planning {
  const struct image *image;
  struct reloc_sections *sections;
};

static void count_range(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct planning *planning = context;
  const struct image *image = planning->image;
  for (size_t id = begin; id < end; id++) {
    const struct output_section *output = &image->placement->outputs[id];
    struct reloc_section *table = &writable(planning->sections->items)[id];
    if (!output->index || output->type == SHT_NOBITS)
      continue;
    for (uint32_t i = 0; i < output->member_count; i++) {
      writable(planning->sections->firsts)[output->members[i]] = table->count;
      if (!chunks_is_emptied(image->chunks, output->members[i]))
        table->count += kept_relocs_count(image->kept_relocs, image->chunks, output->members[i]);
    }
  }
}

struct reloc_sections reloc_sections_plan(const struct tables *tables) {
  const struct env *env = tables->env;
  const struct image *image = &tables->image;
  const struct placement *placement = image->placement;
  struct reloc_sections sections = {0};
  if (!image->kept_relocs)
    return sections;
  sections.items = arena_array(env->arena, struct reloc_section, placement->output_count);
  sections.firsts = arena_array(env->arena, uint64_t, image->sections->count);
  sections.numbers = symbol_numbers_assign(env, image, &tables->symtab);
  pool_for_ranges(env->pool, placement->output_count, OUTPUTS_PER_TASK, count_range,
                  &(struct planning){image, &sections});
  vec_each (id, &placement->file_order) {
    struct reloc_section *table = &writable(sections.items)[*id];
    if (table->count)
      table->index = placement->file_order.count + 1 + vec_push(&sections.output_ids, *id);
  }
  if (!env->target->format.is_64_bit && symtab_count(&tables->symtab) > ELF32_SYMBOL_LIMIT)
    diag_error(env->diag, "32-bit relocations cannot name more than %d symbols; pass -x",
               ELF32_SYMBOL_LIMIT);
  return sections;
}

struct elf_section reloc_sections_header(const struct env *env, const struct image *image,
                                         const struct reloc_sections *sections,
                                         uint32_t output_id) {
  const struct output_section *output = &image->placement->outputs[output_id];
  const struct reloc_section *table = &sections->items[output_id];
  unsigned record_size = elf_reloc_size(env->target->format, env->target->has_addends);
  return (struct elf_section){.type = env->target->has_addends ? SHT_RELA : SHT_REL,
                              .flags = SHF_INFO_LINK | (output->flags & (SHF_GROUP | SHF_EXCLUDE)),
                              .size = table->count * record_size,
                              .link = placement_output(image->placement, SYNTHETIC_SYMTAB)->index,
                              .info = output->index,
                              .alignment = elf_word_size(env->target->format),
                              .entry_size = record_size};
}

// For a relocation whose symbol is discarded. Under -r, debug information gets the tombstone now.
static void drop_reloc(const struct reloc_copy *copy, struct elf_reloc *reloc) {
  const struct target *target = copy->env->target;
  unsigned size = target->relocs.types[reloc->type].field_size;
  if (!copy->env->options->policy.applies_relocs &&
      !section_is_loaded(&copy->image->sections->items[copy->section_id]) &&
      (size == 4 || size == 8))
    (size == 4 ? elf_write32 : elf_write64)(target->format, copy->job->bytes + reloc->offset,
                                            copy->job->tombstone);
  *reloc = (struct elf_reloc){.offset = reloc->offset, .type = RELOC_NONE};
}

// The address of a byte of an input section, as an offset into its output section.
static int64_t offset_in_output(const struct image *image, uint32_t section_id, uint64_t offset) {
  return (int64_t)(placement_addr(image->placement, image->chunks, section_id, offset) -
                   placement_output(image->placement, section_id)->addr);
}

// Addends that count from an input section must now count from its output section.
static void rebase_addend(const struct reloc_copy *copy, uint32_t file_id,
                          struct elf_reloc *reloc) {
  const struct image *image = copy->image;
  const struct target *target = copy->env->target;
  const struct input_file *file = image->sections->inputs.items[file_id];
  uint32_t index = reloc->symbol_index;
  if (copy->file_table_id && target->got.counts_from_file_table &&
      target->got.counts_from_file_table(reloc))
    reloc->addend = offset_in_output(image, copy->file_table_id, (uint64_t)reloc->addend);
  else if (index && index < file->first_global &&
           elf_symbol_type(&file->symbols[index]) == STT_SECTION)
    reloc->addend = offset_in_output(
        image, image->sections->objects[file_id].ids[input_file_symbol_section(file, index)],
        file->symbols[index].value + (uint64_t)reloc->addend);
}

// Turns offsets and symbols into the output's, and writes the records from the section's `first`
// on.
static void store_records(const struct reloc_copy *copy, uint32_t file_id, struct elf_reloc *relocs,
                          size_t first, size_t count) {
  const struct target *target = copy->env->target;
  const struct image *image = copy->image;
  uint32_t id = copy->section_id;
  uint64_t base = image_addr(image, id);
  if (!copy->env->options->policy.applies_relocs)
    base -= placement_output(image->placement, id)->addr;
  for (struct elf_reloc *reloc = relocs; reloc < relocs + count; reloc++) {
    reloc->offset = base + image_reorder_offset(copy->env, image, id, reloc->offset);
    reloc->symbol_index =
        symbol_numbers_find(&copy->sections->numbers, image, file_id, reloc->symbol_index);
  }
  elf_encode_relocs(target->format, target->has_addends,
                    copy->buffer->relocs[image->placement->output_ids[id]] +
                        (copy->sections->firsts[id] + first) *
                            elf_reloc_size(target->format, target->has_addends),
                    relocs, count);
}

uint64_t reloc_sections_write_moved(const struct reloc_copy *copy, uint32_t file_id,
                                    struct elf_reloc reloc, size_t number) {
  rebase_addend(copy, file_id, &reloc);
  store_records(copy, file_id, &reloc, number, 1);
  return copy->env->target->has_addends ? 0 : (uint64_t)reloc.addend;
}

void reloc_sections_write(const struct reloc_copy *copy) {
  struct elf_reloc *relocs = copy->job->kept_relocs;
  size_t count = copy->job->reloc_count;
  const struct target *target = copy->env->target;
  const struct image *image = copy->image;
  const struct symbol_numbers *numbers = &copy->sections->numbers;
  uint32_t id = copy->section_id, file_id = image->sections->items[id].file_id;
  assert(count == kept_relocs_count(image->kept_relocs, image->chunks, id));
  for (struct elf_reloc *reloc = relocs; reloc < relocs + count; reloc++) {
    if (!copy->env->options->policy.applies_relocs)
      reloc->symbol_index = kept_relocs_prefer_label(image->sections, file_id, reloc->symbol_index);
    if (reloc->symbol_index && !symbol_numbers_find(numbers, image, file_id, reloc->symbol_index))
      drop_reloc(copy, reloc);
    else
      rebase_addend(copy, file_id, reloc);
  }

  if (!copy->env->options->policy.applies_relocs && !target->has_addends) {
    struct apply_job job = *copy->job;
    job.relocs = relocs;
    target->relocs.write_addends(&job);
  }
  store_records(copy, file_id, relocs, 0, count);
}
