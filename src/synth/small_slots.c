#include "synth/small_slots.h"

#include <stdlib.h>

#include "synth/tables.h"

static struct small_slot slot_for(const struct env *env, const struct image *image,
                                  uint32_t file_id, const struct elf_reloc *reloc) {
  uint32_t id = symbol_id_in_file(image->symbols, file_id, reloc->symbol_index);
  bool is_constant = reloc->type == env->target->small_data.constant_slot_type;
  return (struct small_slot){.area_id =
                                 is_constant ? SYNTHETIC_SMALL_CONSTANTS : SYNTHETIC_SMALL_DATA,
                             .symbol_key = id ? id : (uint64_t)file_id << 32 | reloc->symbol_index,
                             .addend = reloc->addend};
}

static int compare_contents(const void *a, const void *b) {
  const struct small_slot *left = a, *right = b;
  if (left->area_id != right->area_id)
    return left->area_id < right->area_id ? -1 : 1;
  if (left->symbol_key != right->symbol_key)
    return left->symbol_key < right->symbol_key ? -1 : 1;
  return (left->addend > right->addend) - (left->addend < right->addend);
}

static void keep_one_of_each(small_slot_vec *slots) {
  struct small_slot *items = slots->items;
  qsort(items, slots->count, sizeof *items, compare_contents);
  size_t count = 1;
  vec_each (slot, slots)
    if (compare_contents(slot, &items[count - 1]))
      items[count++] = *slot;
  slots->count = count;
}

small_slot_vec small_slots_plan(const struct env *env, const struct image *image) {
  small_slot_vec slots = {0}, uses = {0};
  for (uint32_t id = 0; image->scan->has_small_slots && id < image->sections->count; id++) {
    const struct section *section = &image->sections->items[id];
    const uint8_t *actions = chunks_has(image->chunks, id) ? image->scan->actions[id] : NULL;
    for (uint32_t i = 0; actions && i < section->reloc_count; i++) {
      if (actions[i] != ACTION_SMALL_SLOT)
        continue;
      struct small_slot slot = slot_for(env, image, section->file_id, &section->relocs[i]);
      slot.first_use = (struct reloc_site){id, i};
      vec_push(&uses, slot);
    }
  }
  if (!uses.count)
    return slots;
  vec_append(&slots, &uses);
  keep_one_of_each(&slots);
  vec_each (slot, &slots)
    slot->first_use.section_id = SECTION_NONE;
  uint32_t counts[SYNTHETIC_COUNT] = {0};
  vec_each (use, &uses) {
    struct small_slot *slot = vec_search(&slots, use, compare_contents);
    if (slot->first_use.section_id == SECTION_NONE) {
      *slot = *use;
      slot->number = counts[use->area_id]++;
    }
  }
  vec_free(&uses);
  return slots;
}

static uint64_t offset_of(const struct tables *tables, const struct small_slot *slot) {
  return (uint64_t)slot->number * elf_word_size(tables->env->target->format);
}

uint64_t small_slots_subject(const struct tables *tables, uint32_t file_id,
                             const struct elf_reloc *reloc) {
  struct small_slot wanted = slot_for(tables->env, &tables->image, file_id, reloc);
  const struct small_slot *slot = vec_search(&tables->small_slots, &wanted, compare_contents);
  if (!image_has_bytes(&tables->image, slot->area_id))
    diag_error(tables->env->diag,
               "the script discards %s or gives it no contents, but code needs it; keep it",
               tables->image.sections->items[slot->area_id].name);
  return image_addr(&tables->image, slot->area_id) + offset_of(tables, slot) -
         (uint64_t)reloc->addend;
}

static uint64_t measure(const struct tables *tables, enum synthetic_id id) {
  uint64_t count = 0;
  vec_each (slot, &tables->small_slots)
    count += slot->area_id == id;
  return count * elf_word_size(tables->env->target->format);
}

static void write_section(const struct tables *tables, enum synthetic_id id, uint8_t *out) {
  const struct image *image = &tables->image;
  vec_each (slot, &tables->small_slots) {
    if (slot->area_id != id)
      continue;
    uint32_t file_id = image->sections->items[slot->first_use.section_id].file_id;
    const struct elf_reloc *reloc = reloc_at(image->sections, slot->first_use);
    bool is_piecewise =
        symbol_of_file(image->symbols, file_id, reloc->symbol_index).type == STT_SECTION;
    elf_write_word(tables->env->target->format, out + offset_of(tables, slot),
                   tables_symbol_plus_addend(tables, file_id, reloc, is_piecewise));
  }
}

const struct synthetic_owner small_slots_owner = {
    .measure = measure, .write = write_section, .reads_all_inputs = true};
