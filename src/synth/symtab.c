#include "synth/symtab.h"

#include "base/atomic.h"
#include "elf/encode.h"
#include "script/list_file.h"
#include "synth/numbered_locals.h"
#include "synth/tables.h"

enum { SYMBOLS_PER_SPAN = 8192, NAMES_LEAST_STEP = 512 };

struct counting {
  const struct env *env;
  const struct image *image;
  struct symtab *symtab;
  const struct str_map *retained; // The names in --retain-symbols-file, or NULL.
};

static const struct str_map *read_retained(const struct env *env, struct str_map *names) {
  const char *path = env->options->debug.retain_symbols_file;
  struct str text;
  if (!path || !mapped_file_open_text(env, path, &text))
    return NULL;
  for (struct str name; list_file_next(&text, &name);)
    str_map_add(names, name, 0);
  return names;
}

static bool retains_global(const struct counting *counting, uint32_t id) {
  const struct image *image = counting->image;
  return !counting->retained || (image->kept_relocs && image->kept_relocs->is_global_used[id]) ||
         str_map_find(counting->retained, symbol_name(image->symbols, id));
}

enum symtab_part symtab_part_of_global(const struct env *env, const struct symbol *symbol) {
  if (!env->options->policy.binds_symbols)
    return SYMTAB_GLOBAL;
  bool is_hidden = symbol_is_hidden(symbol) || (symbol->flags & SYMBOL_IS_LOCALIZED);
  return is_hidden && symbol_is_defined(symbol) ? SYMTAB_LOCAL : SYMTAB_GLOBAL;
}

static struct str name_of_global(const struct image *image, uint32_t id) {
  struct str name = symbol_name(image->symbols, id);
  if (LIKELY(!(image->symbols->items[id].flags & SYMBOL_HAS_OWN_VERSION)))
    return name;
  return versions_spell(&image->exports->versions, name);
}

static const char *name_of_local(const struct symtab *symtab, const struct input_file *file,
                                 uint32_t file_id, uint32_t index) {
  if (UNLIKELY(symtab->local_names))
    return symtab->local_names[file_id][index];
  return input_file_string(file->symbol_names, file->symbols[index].name);
}

static void note_gnu_symbol(const struct counting *counting, const struct symbol *symbol) {
  if (UNLIKELY(symbol->type == STT_GNU_IFUNC || symbol->binding == STB_GNU_UNIQUE) &&
      !relaxed_load(&counting->symtab->has_gnu_symbols))
    relaxed_store(&counting->symtab->has_gnu_symbols, true);
}

// GNU's assembler names the labels that it makes for itself L0 and a byte 1, on LoongArch.
static bool is_temporary_label(const char *name) {
  return (name[0] == '.' && name[1] == 'L') || (name[0] == 'L' && name[1] == '0' && name[2] == 1);
}

// An assembler keeps a .L label only where a relocation needs it: in SHF_MERGE sections, and nearly
// everywhere on a target that shrinks code. Those are dropped by default.
static bool lists_local(const struct counting *counting, const struct symbol *local,
                        const char *name) {
  enum discard_level discard = counting->env->options->debug.discard;
  const struct kept_relocs *kept = counting->image->kept_relocs;
  if (!image_holds(counting->image, local))
    return false;
  if (kept && kept->is_local_used[local->file_id][local->index])
    return true;
  // The final link may need the mapping symbols to write its code.
  const struct code_order_abi *order = counting->env->target->code_order;
  if (order && !counting->env->options->policy.edits_code && order->unit_size(name))
    return true;
  if (counting->retained)
    return str_map_find(counting->retained, str_from(name));
  if (discard == DISCARD_LOCALS)
    return false;
  const struct section *section = &counting->image->sections->items[local->section_id];
  // A relink does not find out where the strings of an unchanged file went.
  if (section->kind == SECTION_MERGEABLE && counting->env->options->policy.leaves_room)
    return false;
  if (!is_temporary_label(name) || discard == DISCARD_NONE)
    return true;
  return discard == DISCARD_DEFAULT && !(section->flags & SHF_MERGE) &&
         !counting->env->target->shrink;
}

static void count_locals(const struct counting *counting, uint32_t file_id, uint32_t begin,
                         uint32_t end, struct cursor *size) {
  const struct input_file *file = counting->image->sections->inputs.items[file_id];
  const struct options *options = counting->env->options;
  if (options->debug.discard == DISCARD_LOCALS && !counting->image->kept_relocs)
    return;
  // Where code shrinks, nearly all local symbols are labels, so those are passed over first.
  bool drops_all_labels = counting->env->target->shrink && options->debug.discard != DISCARD_NONE &&
                          !counting->image->kept_relocs && !counting->retained;
  for (uint32_t index = max_u64(begin, 1); index < min_u64(end, file->first_global); index++) {
    const struct elf_symbol *record = &file->symbols[index];
    if (elf_symbol_type(record) == STT_SECTION ||
        (elf_symbol_type(record) == STT_FILE && options->debug.strip == STRIP_DEBUG))
      continue;
    const char *name = input_file_string(file->symbol_names, record->name);
    if (drops_all_labels && is_temporary_label(name))
      continue;
    struct symbol local = symbol_of_local(counting->image->sections, file_id, index);
    if (!lists_local(counting, &local, name))
      continue;
    note_gnu_symbol(counting, &local);
    writable(writable(counting->symtab->parts)[file_id])[index] = SYMTAB_LOCAL;
    size->at[SYMTAB_LOCALS]++;
    size->at[SYMTAB_NAME_BYTES] +=
        strlen(name_of_local(counting->symtab, file, file_id, index)) + 1;
  }
}

static enum symtab_part count_global(const struct counting *counting, uint32_t id,
                                     struct cursor *size) {
  const struct symbol_table *symbols = counting->image->symbols;
  enum symtab_part part = symtab_part_of_global(counting->env, &symbols->items[id]);
  size->at[SYMTAB_LOCALS] += part == SYMTAB_LOCAL;
  size->at[SYMTAB_GLOBALS] += part == SYMTAB_GLOBAL;
  size->at[SYMTAB_NAME_BYTES] += name_of_global(counting->image, id).size + 1;
  return part;
}

static void count_globals(const struct counting *counting, uint32_t file_id, uint32_t begin,
                          uint32_t end, struct cursor *size) {
  const struct image *image = counting->image;
  const struct input_file *file = image->sections->inputs.items[file_id];
  const uint32_t *section_ids = image->sections->objects[file_id].ids;
  for (uint32_t index = max_u64(begin, file->first_global); index < end; index++) {
    // Most records are references or in discarded COMDAT sections, as the file alone can tell.
    uint32_t section_index = file->symbols[index].section_index;
    if (section_index < SHN_LORESERVE &&
        (section_index >= file->section_count || !section_ids[section_index]))
      continue;
    uint32_t id = image->symbols->global_ids[file_id][index - file->first_global];
    const struct symbol *symbol = &image->symbols->items[id];
    if (symbol->file_id != file_id || symbol->index != index || !image_holds(image, symbol) ||
        !retains_global(counting, id))
      continue;
    note_gnu_symbol(counting, symbol);
    writable(writable(counting->symtab->parts)[file_id])[index] =
        (uint8_t)count_global(counting, id, size);
  }
}

struct file_counting {
  const struct counting *counting;
  uint32_t file_id;
};

static void count_span(void *context, size_t begin, size_t end, struct cursor *size) {
  const struct file_counting *file = context;
  count_locals(file->counting, file->file_id, begin, end, size);
  count_globals(file->counting, file->file_id, begin, end, size);
}

static void count_file(void *context, size_t file_id, size_t end UNUSED, struct cursor *size) {
  const struct counting *counting = context;
  const struct section_table *sections = counting->image->sections;
  struct symtab *symtab = counting->symtab;
  if (file_id == 0) {
    vec_each (id, &symtab->unowned)
      count_global(counting, *id, size);
  } else if (sections->objects[file_id].ids) {
    uint32_t count = sections->inputs.items[file_id]->symbol_count;
    writable(symtab->parts)[file_id] = arena_array(counting->env->arena, uint8_t, count);
    writable(symtab->spans)[file_id] =
        slices_count(counting->env, count, SYMBOLS_PER_SPAN, count_span,
                     &(struct file_counting){counting, (uint32_t)file_id});
    *size = symtab->spans[file_id].total;
    if (counting->env->options->policy.leaves_room)
      size->at[SYMTAB_NAME_BYTES] = size_class(size->at[SYMTAB_NAME_BYTES], NAMES_LEAST_STEP);
  }
}

static bool is_unowned(const void *context, uint32_t id) {
  const struct counting *counting = context;
  const struct symbol *symbol = &counting->image->symbols->items[id];
  if (!(symbol->flags & SYMBOL_IN_OBJECT))
    return false;
  if (symbol_is_defined(symbol))
    return (symbol->file_id == 0 || (symbol->section_id && symbol->section_id < SYNTHETIC_COUNT)) &&
           image_holds(counting->image, symbol) && retains_global(counting, id);
  const struct kept_relocs *kept = counting->image->kept_relocs;
  return (kept && kept->is_global_used[id]) || counting->image->needs->of[id] ||
         !counting->env->options->sections.gc_sections;
}

static uint64_t names_size(const struct symtab *symtab) {
  return 1 + symtab->files.total.at[SYMTAB_NAME_BYTES] + symtab->added_names_size;
}

static uint64_t measure(const struct tables *tables, enum synthetic_id id) {
  const struct symtab *symtab = &tables->symtab;
  if (!symtab->files.item_count)
    return 0;
  if (id == SYNTHETIC_STRTAB)
    return names_size(symtab);
  uint64_t count = symtab_count(symtab);
  unsigned index_size = symtab->has_large_indices ? 4 : 0;
  return count *
         (id == SYNTHETIC_SYMTAB ? elf_symbol_size(tables->env->target->format) : index_size);
}

struct symtab symtab_plan(const struct env *env, const struct image *image, size_t output_count) {
  struct symtab symtab = {0};
  if (env->options->debug.strip == STRIP_ALL)
    return symtab;
  uint32_t file_count = image->sections->inputs.count;
  struct str_map retained = {0};
  struct counting counting = {env, image, &symtab, read_retained(env, &retained)};
  symtab.spans = arena_array(env->arena, struct slices, file_count);
  symtab.parts = arena_array(env->arena, const uint8_t *, file_count);
  if (env->options->debug.unique_symbol)
    symtab.local_names = numbered_locals_make(env, image);

  symtab.unowned = symbol_select(env, image->symbols, is_unowned, &counting);
  symtab.files = slices_count(env, file_count, 1, count_file, &counting);
  str_map_free(&retained);
  symtab.has_large_indices = output_count >= SHN_LORESERVE;
  return symtab;
}

static bool needs_section_symbol(const struct output_section *output) {
  return output->type != SHT_GROUP &&
         !(output->member_count && output->members[0] >= SYNTHETIC_SYMTAB &&
           output->members[0] < SYNTHETIC_COUNT);
}

void symtab_add_sections(const struct env *env, const struct image *image, struct symtab *symtab) {
  const struct placement *placement = image->placement;
  symtab->section_symbols = arena_array(env->arena, uint32_t, placement->output_count);
  symtab->section_symbol_count = 0;
  vec_each (id, &placement->file_order)
    if (needs_section_symbol(&placement->outputs[*id]))
      writable(symtab->section_symbols)[*id] = ++symtab->section_symbol_count;
}

void symtab_set_added(const struct env *env, struct symtab *symtab, added_symbol_vec added) {
  vec_free(&symtab->added);
  symtab->added = added;
  symtab->added_names_size = 0;
  vec_each (symbol, &added)
    symtab->added_names_size += strlen(symbol->name) + 1;
  if (names_size(symtab) > UINT32_MAX)
    diag_error(env->diag, "the symbols' names come to more than 4 GiB; pass -x or -s");
}

struct writer {
  const struct image *image;
  struct elf_format format;
  uint8_t *records, *indices, *names;
  struct cursor next;
  bool is_relocatable; // Values are then offsets into sections.
  uint8_t common_type;
  const struct symtab *symtab;
  uint32_t file_id;
};

static inline void put_entry(const struct writer *writer, size_t index, struct symbol_entry entry) {
  const struct placement *placement = writer->image->placement;
  if (writer->is_relocatable && entry.section_index)
    entry.record.value -=
        placement->outputs[placement->file_order.items[entry.section_index - 1]].addr;
  elf_encode_symbol(writer->format, writer->records + index * elf_symbol_size(writer->format),
                    &entry.record);
  if (UNLIKELY(writer->indices))
    elf_write32(writer->format, writer->indices + 4 * index,
                entry.record.section_index == SHN_XINDEX ? entry.section_index : 0);
}

static void write_section_symbols(const struct writer *writer, const uint32_t *numbers) {
  vec_each (id, &writer->image->placement->file_order) {
    const struct output_section *output = &writer->image->placement->outputs[*id];
    struct elf_symbol record = {
        .info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION),
        .section_index = output->index < SHN_LORESERVE ? (uint16_t)output->index : SHN_XINDEX,
        .value = output->addr};
    if (numbers[*id])
      put_entry(writer, numbers[*id], (struct symbol_entry){record, output->index});
  }
}

static unsigned type_of_common(const struct writer *writer, const struct elf_symbol *input) {
  if (writer->common_type)
    return writer->common_type;
  return elf_symbol_type(input) == STT_COMMON ? STT_COMMON : STT_OBJECT;
}

static inline void write_symbol(struct writer *writer, enum symtab_part part,
                                const struct symbol *symbol, const struct elf_symbol *input,
                                struct str name) {
  struct symbol_entry entry = image_symbol_entry(writer->image, symbol, input);
  size_t index =
      part == SYMTAB_LOCAL ? writer->next.at[SYMTAB_LOCALS]++ : writer->next.at[SYMTAB_GLOBALS]++;
  if (part == SYMTAB_LOCAL)
    entry.record.info = ELF64_ST_INFO(STB_LOCAL, symbol->type);
  else if (UNLIKELY(symbol->kind == SYMBOL_COMMON) && symbol->type != STT_TLS)
    entry.record.info = ELF64_ST_INFO(symbol->binding, type_of_common(writer, input));
  entry.record.name = (uint32_t)writer->next.at[SYMTAB_NAME_BYTES];
  put_entry(writer, index, entry);
  *(char *)mempcpy(writer->names + writer->next.at[SYMTAB_NAME_BYTES], name.data, name.size) = 0;
  writer->next.at[SYMTAB_NAME_BYTES] += name.size + 1;
}

static void write_span(void *context, size_t begin, size_t end, struct cursor *next) {
  struct writer own = *(const struct writer *)context, *writer = &own;
  uint32_t file_id = writer->file_id;
  writer->next = *next;
  const uint8_t *parts = writer->symtab->parts[file_id];
  const struct symbol_table *symbols = writer->image->symbols;
  const struct input_file *file = symbols->sections->inputs.items[file_id];
  for (uint32_t index = (uint32_t)begin; index < end; index++) {
    if (parts[index] == SYMTAB_OMITTED)
      continue;
    const struct elf_symbol *record = &file->symbols[index];
    if (index >= file->first_global) {
      uint32_t id = symbols->global_ids[file_id][index - file->first_global];
      write_symbol(writer, parts[index], &symbols->items[id], record,
                   name_of_global(writer->image, id));
      continue;
    }
    struct symbol local = symbol_of_local(symbols->sections, file_id, index);
    local.visibility = (uint8_t)elf_symbol_visibility(record);
    write_symbol(writer, SYMTAB_LOCAL, &local, record,
                 str_from(name_of_local(writer->symtab, file, file_id, index)));
  }
  *next = writer->next;
}

static void write_added(struct writer *writer, const struct added_symbol *added) {
  struct symbol symbol = {.value = added->addr - image_addr(writer->image, added->section_id),
                          .section_id = added->section_id,
                          .kind = SYMBOL_IN_SECTION,
                          .type = added->size ? STT_FUNC : STT_NOTYPE};
  write_symbol(writer, SYMTAB_LOCAL, &symbol, &(struct elf_symbol){.size = added->size},
               str_from(added->name));
}

static void write_own_symbols(const struct env *env, struct writer *writer) {
  const struct symtab *symtab = writer->symtab;
  const struct symbol_table *symbols = writer->image->symbols;
  put_entry(writer, 0, (struct symbol_entry){0});
  writer->names[0] = 0;
  if (symtab->section_symbols)
    write_section_symbols(writer, symtab->section_symbols);
  vec_each (id, &symtab->unowned)
    write_symbol(writer, symtab_part_of_global(env, &symbols->items[*id]), &symbols->items[*id],
                 symbol_record(symbols, *id), name_of_global(writer->image, *id));

  writer->next = symtab_start(symtab, symbols->sections->inputs.count);
  vec_each (added, &symtab->added)
    write_added(writer, added);
}

void symtab_write_file_at(const struct tables *tables, uint32_t file_id, struct cursor start,
                          const struct output_buffer *buffer) {
  const struct env *env = tables->env;
  const struct image *image = &tables->image;
  const struct symtab *symtab = &tables->symtab;
  if (!image_bytes(image, SYNTHETIC_SYMTAB, buffer))
    return;
  struct writer writer = {image,
                          env->target->format,
                          image_bytes(image, SYNTHETIC_SYMTAB, buffer),
                          image_bytes(image, SYNTHETIC_SYMTAB_INDICES, buffer),
                          image_bytes(image, SYNTHETIC_STRTAB, buffer),
                          start,
                          !env->options->policy.binds_symbols,
                          env->options->symbols.common_type,
                          symtab,
                          file_id};
  if (file_id == 0) {
    write_own_symbols(env, &writer);
    return;
  }
  slices_fill(env->pool, &symtab->spans[file_id], start, write_span, &writer);
  uint64_t used_size = symtab->spans[file_id].total.at[SYMTAB_NAME_BYTES];
  output_buffer_clear(buffer, writer.names + start.at[SYMTAB_NAME_BYTES] + used_size,
                      symtab_size_of_file(symtab, file_id).at[SYMTAB_NAME_BYTES] - used_size);
}

void symtab_write_file(const struct tables *tables, uint32_t file_id,
                       const struct output_buffer *buffer) {
  symtab_write_file_at(tables, file_id, symtab_start(&tables->symtab, file_id), buffer);
}

static void write_sections(const struct tables *tables, const struct output_buffer *buffer) {
  symtab_write_file(tables, 0, buffer);
}

const struct synthetic_owner symtab_owner = {.measure = measure, .write_all = write_sections};
