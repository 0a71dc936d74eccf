#include "relax/gnu_serials.h"

#include "base/sort.h"
#include "options/options.h"

struct counter {
  const struct env *env;
  uint32_t next;
  struct str_map definitions; // By name: an index into `sizes`.
  VEC(uint64_t) sizes;        // Of the largest common symbol so far. The most for a definition.
};

// GNU ld keeps symbols, their names and relocations beside its sections.
static bool is_numbered(const struct elf_section *header) {
  switch (header->type) {
  case SHT_NULL:
  case SHT_SYMTAB:
  case SHT_SYMTAB_SHNDX:
  case SHT_STRTAB:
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
    count += is_numbered(&file->sections[index]);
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
    *size = is_common ? max_u64(*size, record->size) : UINT64_MAX;
  }
  return gains;
}

// What has been done with a file in one turn. An archive that is named twice is opened twice.
struct progress {
  uint32_t first_serial;
  bool is_read;
};

// Returns the first serial of each linked file, by the address of its bytes.
static keyed_id_vec replay(struct counter *counter, struct gnu_history history, bool has_commons) {
  struct progress *progress = memory_alloc_zeroed(history.openings->count, sizeof *progress);
  struct str_map known = {0}; // By file id and turn: the first such opening.
  keyed_id_vec firsts = {0};
  vec_each (opening, history.openings) {
    const struct input_file *file = history.inputs.items[opening->file_id];
    uint32_t index = (uint32_t)(opening - history.openings->items);
    struct str key = {(const char *)opening, offsetof(struct gnu_opening, purpose)};
    struct progress *own = &progress[str_map_add(&known, key, index)];
    if (own == &progress[index]) {
      own->first_serial = counter->next;
      counter->next += count_sections(file);
    }
    // A file that is offered to a plugin gets a stand-in with one section, even if it holds no IR.
    if (opening->purpose != OPENED_FOR_MACHINE && !own->is_read) {
      own->is_read = true;
      counter->next += counter->env->options->lto.gcc.path || counter->env->options->lto.llvm.path;
    }
    if (opening->purpose == OPENED_TO_LINK) {
      vec_push(&firsts, (struct keyed_id){(uintptr_t)file->data, own->first_serial});
      counter->next += has_commons && gains_common_section(counter, file);
    }
  }
  str_map_free(&known);
  memory_free(progress);
  sort_by_key(firsts.items, firsts.count);
  return firsts;
}

const uint32_t *gnu_serials_count(const struct env *env, struct gnu_history history,
                                  const struct symbol_table *symbols, uint32_t first) {
  const struct section_table *sections = symbols->sections;
  struct counter counter = {env, .next = first};
  keyed_id_vec firsts = replay(&counter, history, symbols->has_commons);
  uint32_t *serials = arena_array(env->arena, uint32_t, sections->count);
  for (uint32_t file_id = 1; file_id < sections->inputs.count; file_id++) {
    const struct object *object = &sections->objects[file_id];
    if (!object->ids)
      continue;
    // What joined the link afterwards, such as the results of LTO, is numbered last.
    const struct keyed_id *known = sort_find(&firsts, (uintptr_t)object->file->data);
    uint32_t serial = known ? known->id : counter.next;
    for (uint32_t index = 1; index < object->file->section_count; index++)
      if (is_numbered(&object->file->sections[index]))
        serials[object->ids[index]] = serial++;
    counter.next = known ? counter.next : serial;
  }
  vec_free(&firsts);
  vec_free(&counter.sizes);
  str_map_free(&counter.definitions);
  return serials;
}
