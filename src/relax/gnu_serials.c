#include "relax/gnu_serials.h"

#include "base/str_map.h"
#include "input/ir.h"
#include "options/options.h"

struct counter {
  const struct env *env;
  uint32_t next;
  bool has_stabs;
  struct str_map definitions; // By name: an index into `sizes`.
  VEC(uint64_t) sizes;        // Of the largest common symbol so far. The most for a definition.
};

// GNU ld does not count the tables of symbols, names and relocations as sections. It does count
// other string tables, such as .stabstr.
static bool is_numbered(const struct input_file *file, uint32_t index) {
  const struct elf_section *header = &file->sections[index];
  const char *bytes = (const char *)file->data + min_u64(header->offset, file->size);
  switch (header->type) {
  case SHT_STRTAB:
    return bytes != file->symbol_names.data && bytes != file->section_names.data;
  case SHT_NULL:
  case SHT_SYMTAB:
  case SHT_SYMTAB_SHNDX:
  case SHT_REL:
  case SHT_RELA:
    return false;
  default:
    return true;
  }
}

static uint32_t count_sections(const struct input_file *file) {
  if (file->source == SOURCE_BYTES)
    return 1;
  uint32_t count = 0;
  for (uint32_t index = 1; index < file->section_count; index++)
    count += is_numbered(file, index);
  return count;
}

// A file gets a section named COMMON if it is the first to ask for so much room for some symbol.
static bool gains_common_section(struct counter *counter, const struct input_file *file) {
  bool gains = false;
  for (uint32_t index = file->first_global; index < file->symbol_count; index++) {
    const struct elf_symbol *record = &file->symbols[index];
    bool is_common = input_symbol_is_common(record);
    if (record->section_index == SHN_UNDEF || elf_symbol_binding(record) == STB_WEAK)
      continue;
    uint32_t at = str_map_add(&counter->definitions, str_from(input_file_symbol_name(file, index)),
                              (uint32_t)counter->sizes.count);
    if (at == counter->sizes.count)
      vec_push(&counter->sizes, 0);
    uint64_t *size = &counter->sizes.items[at];
    gains |= is_common && record->size > *size;
    if (!ir_is_source_of(file)) // Compiled code takes the place of IR.
      *size = is_common ? max_u64(*size, record->size) : UINT64_MAX;
  }
  return gains;
}

// The first file with stabs, as newlib's libnosys has, gets a section for the strings of them all.
static bool gains_stabs_section(struct counter *counter, const struct input_file *file) {
  if (counter->env->options->debug.strip != STRIP_NONE)
    return false;
  for (uint32_t index = 1; !counter->has_stabs && index < file->section_count; index++)
    if (text_equal(input_file_section_name(file, index), ".stabstr"))
      return counter->has_stabs = true;
  return false;
}

// A file that is offered to a plugin gets a stand-in, even if it holds no IR. That has one section;
// for IR it has two, and two for each COMDAT group.
static uint32_t count_stand_in(const struct options *options, const struct input_file *file) {
  uint32_t count = ir_is_source_of(file) ? 2 : options->lto.gcc.path || options->lto.llvm.path;
  for (uint32_t index = 1; ir_is_source_of(file) && index < file->section_count; index++)
    count += file->sections[index].type == SHT_GROUP ? 2 : 0;
  return count;
}

// Returns, by opening, the serial of its file's first section. A member is numbered and offered to
// the plugin once for each time that its archive is named.
static uint32_t *replay(struct counter *counter, struct gnu_history history) {
  size_t count = history.openings->count;
  uint32_t *firsts = memory_alloc(count, sizeof *firsts);
  bool *is_offered = memory_alloc_zeroed(count, sizeof *is_offered);
  uint64_t(*keys)[2] = memory_alloc(count, sizeof *keys);
  struct str_map known = {0}; // By key: the first opening that has it.
  for (uint32_t index = 0; index < count; index++) {
    const struct gnu_opening *opening = &history.openings->items[index];
    const struct input_file *file = opening->file;
    keys[index][0] = gnu_file_key(file);
    keys[index][1] = opening->source_index;
    uint32_t first = str_map_add(&known, (struct str){(char *)keys[index], sizeof *keys}, index);
    firsts[index] = first == index ? counter->next : firsts[first];
    if (first == index)
      counter->next +=
          count_sections(ir_is_source_of(file) ? history.inputs.items[opening->given_id] : file);
    if (!is_offered[first] &&
        (opening->purpose == OPENED_FOR_COMMON || opening->purpose == OPENED_TO_LINK)) {
      is_offered[first] = true;
      counter->next += count_stand_in(counter->env->options, file);
    }
    if (opening->purpose >= OPENED_TO_LINK)
      counter->next += gains_common_section(counter, file) + gains_stabs_section(counter, file);
  }
  str_map_free(&known);
  memory_free(keys);
  memory_free(is_offered);
  return firsts;
}

const uint32_t *gnu_serials_count(const struct env *env, struct gnu_history history,
                                  const struct section_table *sections, uint32_t first) {
  struct counter counter = {env, .next = first};
  uint32_t *firsts = replay(&counter, history);
  keyed_id_vec linked = gnu_openings_of_linked(history.openings);
  uint32_t *serials = arena_array(env->arena, uint32_t, sections->count);
  for (uint32_t file_id = 1; file_id < sections->inputs.count; file_id++) {
    const struct object *object = &sections->objects[file_id];
    if (!object->ids)
      continue;
    // A file that GNU ld would not have linked is numbered last.
    const struct keyed_id *known = sort_find(&linked, gnu_file_key(object->file));
    uint32_t serial = known ? firsts[known->id] : counter.next;
    for (uint32_t index = 1; index < object->file->section_count; index++)
      if (is_numbered(object->file, index))
        serials[object->ids[index]] = serial++;
    counter.next = known ? counter.next : serial;
  }
  serials[SECTION_NONE] = 0;
  vec_free(&linked);
  memory_free(firsts);
  vec_free(&counter.sizes);
  str_map_free(&counter.definitions);
  return serials;
}
