#include "synth/dynsym.h"

#include "base/atomic.h"
#include "elf/encode.h"
#include "elf/gnu_hash.h"
#include "input/shared_library.h"
#include "symbols/versioned_names.h"
#include "synth/tables.h"

enum { SYMBOLS_PER_TASK = 1024, SYMBOLS_PER_BUCKET = 4, PREFETCH_DISTANCE = 8 };

struct choosing {
  const struct env *env;
  const struct image *image;
  id_vec ids;
  struct dynamic_symbol *items; // In the order of `ids`.
  struct keyed_id *order;       // Keyed by hash bucket, or by zero if no lookup may find it.
  struct dynsym result;
};

// An import used only by code that --gc-sections removes is left out: it need not exist.
static bool is_dynamic(const void *context, uint32_t id) {
  const struct choosing *choosing = context;
  const struct options *options = choosing->env->options;
  const struct symbol *symbol = &choosing->image->symbols->items[id];
  if (symbol->flags & SYMBOL_IS_EXPORTED)
    return image_holds(choosing->image, symbol);
  if (!(symbol->flags & SYMBOL_IS_PREEMPTIBLE) || !(symbol->flags & SYMBOL_IN_OBJECT))
    return false;
  uint16_t needs = choosing->image->needs->of[id];
  // A weak reference that is fixed at 0 needs no entry. lld always lists it; GNU ld does at times,
  // except on x86.
  if (needs == NEED_NULL_ADDRESS)
    return options->policy.lists_null_symbols || options->exports.all ||
           (symbol->flags & SYMBOL_IN_LIBRARY);
  if (needs)
    return true;
  return (!options->sections.gc_sections || (symbol->flags & SYMBOL_IS_ROOT)) &&
         (symbol->kind == SYMBOL_IMPORTED ||
          (options_is_shared(options) &&
           !versioned_names_has_version(symbol_name(choosing->image->symbols, id))));
}

// Other modules must find a function's canonical PLT entry, though the symbol is undefined.
static bool is_findable(const struct image *image, uint32_t id) {
  return symbol_is_defined(&image->symbols->items[id]) ||
         (image->needs->of[id] & NEED_CANONICAL_PLT);
}

static void hash_names(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  struct choosing *choosing = context;
  uint32_t unfindable_count = 0;
  for (uint32_t i = (uint32_t)begin; i < end; i++) {
    uint32_t id = choosing->ids.items[i];
    struct str name = symbol_name_without_version(symbol_name(choosing->image->symbols, id));
    choosing->items[i] = (struct dynamic_symbol){name, id, elf_gnu_hash(name)};
    unfindable_count += !is_findable(choosing->image, id);
  }
  relaxed_add(&choosing->result.first_findable, unfindable_count);
}

// The order within a bucket. glibc takes the first entry that will do. The base version will do for
// any reference, and the first named version also for a reference without one.
enum chain_place { OTHER_VERSION, BASE_VERSION, FIRST_NAMED_VERSION, CHAIN_PLACE_COUNT };

static enum chain_place chain_place_of(const struct image *image, const struct symbol *symbol) {
  const struct input_file *file = image->symbols->sections->inputs.items[symbol->file_id];
  if (file->kind == FILE_SHARED) // A copied variable, or a canonical PLT entry.
    return shared_library_version_name(file, symbol->index) ? OTHER_VERSION : BASE_VERSION;
  unsigned index = symbol->version % VERSYM_HIDDEN;
  if (index <= VER_NDX_GLOBAL || !image->exports->versions.spellings.count)
    return BASE_VERSION;
  return index == VER_NDX_GLOBAL + 1 ? FIRST_NAMED_VERSION : OTHER_VERSION;
}

static void make_keys(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct choosing *choosing = context;
  for (size_t i = begin; i < end; i++) {
    const struct symbol *symbol = &choosing->image->symbols->items[choosing->items[i].symbol_id];
    uint64_t bucket = choosing->items[i].hash % choosing->result.bucket_count;
    uint64_t key = is_findable(choosing->image, choosing->items[i].symbol_id)
                       ? 1 + CHAIN_PLACE_COUNT * bucket + chain_place_of(choosing->image, symbol)
                       : 0;
    choosing->order[i] = (struct keyed_id){key, (uint32_t)i};
  }
}

static void number_symbols(void *context, size_t begin, size_t end, struct cursor *names) {
  struct choosing *choosing = context;
  struct dynsym *dynsym = &choosing->result;
  for (uint32_t i = (uint32_t)begin; i < end; i++) {
    struct dynamic_symbol item = choosing->items[choosing->order[i].id];
    writable(dynsym->items)[i + 1] = item;
    writable(dynsym->indices)[item.symbol_id] = i + 1;
    names->at[0] += item.name.size + 1;
  }
}

struct dynsym dynsym_plan(const struct env *env, const struct image *image) {
  struct choosing choosing = {.env = env, .image = image};
  choosing.ids = symbol_select(env, image->symbols, is_dynamic, &choosing);
  uint32_t count = (uint32_t)choosing.ids.count;
  choosing.items = arena_array(env->arena, struct dynamic_symbol, count);
  choosing.order = arena_array(env->arena, struct keyed_id, count);
  struct dynsym *dynsym = &choosing.result;
  *dynsym = (struct dynsym){.items = arena_array(env->arena, struct dynamic_symbol, count + 1),
                            .count = count + 1,
                            .first_findable = 1,
                            .indices = arena_array(env->arena, uint32_t, image->symbols->count)};

  pool_for_ranges(env->pool, count, SYMBOLS_PER_TASK, hash_names, &choosing);
  dynsym->bucket_count = (dynsym->count - dynsym->first_findable) / SYMBOLS_PER_BUCKET + 1;
  pool_for_ranges(env->pool, count, SYMBOLS_PER_TASK, make_keys, &choosing);
  sort_in_parallel(env->pool, choosing.order, count);
  dynsym->names = slices_count(env, count, SYMBOLS_PER_TASK, number_symbols, &choosing);

  vec_free(&choosing.ids);
  string_table_add(&dynsym->strings, "");
  return *dynsym;
}

static uint64_t strings_size(const struct dynsym *dynsym) {
  return dynsym->strings.bytes.count + dynsym->names.total.at[0];
}

void dynsym_check_size(const struct env *env, const struct dynsym *dynsym) {
  if (strings_size(dynsym) > UINT32_MAX)
    diag_error(env->diag, "the exported names come to more than 4 GiB; export fewer");
}

static uint64_t measure(const struct tables *tables, enum synthetic_id id) {
  uint64_t count = tables->dynsym.count;
  return id == SYNTHETIC_DYNSTR ? strings_size(&tables->dynsym)
                                : count * elf_symbol_size(tables->env->target->format);
}

struct elf_symbol dynsym_record_of(const struct image *image, const struct plt *plt, uint32_t id) {
  const struct symbol *symbol = &image->symbols->items[id];
  struct elf_symbol record =
      image_symbol_entry(image, symbol, symbol_record(image->symbols, id)).record;
  // .dynsym has no SHT_SYMTAB_SHNDX, and the loader only asks whether a symbol is defined.
  if (record.section_index == SHN_XINDEX)
    record.section_index = 1;
  uint32_t entry_id = needs_exported_plt_entry(image->needs, id);
  if (!entry_id)
    return record;
  // As an IFUNC, the entry would be called as if it were the resolver.
  record.value = plt_entry_addr(image, plt, entry_id);
  record.info = ELF64_ST_INFO(symbol->binding, STT_FUNC);
  record.other &= ~plt->shape.code_marks;
  record.size = 0;
  if (symbol_is_defined(symbol))
    record.section_index =
        (uint16_t)placement_output(image->placement, plt_entry_section(image, plt, entry_id))
            ->index;
  return record;
}

// The name of the version that this absolute symbol marks, or NULL. Tools recognise the marker by
// its sharing the version's offset in .dynstr.
static const char *marked_version(const struct image *image, const struct dynamic_symbol *item) {
  const struct symbol *symbol = &image->symbols->items[item->symbol_id];
  const char *version =
      symbol->kind == SYMBOL_ABSOLUTE ? versions_name_of(&image->exports->versions, symbol) : NULL;
  return version && str_equal(item->name, str_from(version)) ? version : NULL;
}

struct writing {
  const struct tables *tables;
  uint8_t *records, *strings;
};

static void write_symbols(void *context, size_t begin, size_t end, struct cursor *names) {
  const struct writing *writing = context;
  const struct dynsym *dynsym = &writing->tables->dynsym;
  const struct image *image = &writing->tables->image;
  struct elf_format format = writing->tables->env->target->format;
  uint8_t *out = writing->records + (begin + 1) * elf_symbol_size(format);
  size_t name_offset = names->at[0];
  for (size_t i = begin; i < end; i++) {
    const struct dynamic_symbol *item = &dynsym->items[i + 1];
    if (i + PREFETCH_DISTANCE < end) {
      __builtin_prefetch(item[PREFETCH_DISTANCE].name.data);
      __builtin_prefetch(&image->symbols->items[item[PREFETCH_DISTANCE].symbol_id]);
      __builtin_prefetch(symbol_record(image->symbols, item[PREFETCH_DISTANCE / 2].symbol_id));
    }
    struct elf_symbol record = dynsym_record_of(image, &writing->tables->plt, item->symbol_id);
    const char *version = marked_version(image, item);
    record.name = version ? string_table_offset(&dynsym->strings, version) : (uint32_t)name_offset;
    out = elf_encode_symbol(format, out, &record);
    if (writing->strings)
      memcpy(writing->strings + name_offset, item->name.data, item->name.size);
    name_offset += item->name.size + 1;
  }
  names->at[0] = name_offset;
}

static void write_sections(const struct tables *tables, const struct output_buffer *buffer) {
  const struct image *image = &tables->image;
  const struct dynsym *dynsym = &tables->dynsym;
  struct writing writing = {tables, image_bytes(image, SYNTHETIC_DYNSYM, buffer),
                            image_cleared_bytes(image, SYNTHETIC_DYNSTR, buffer)};
  if (writing.strings)
    memcpy(writing.strings, dynsym->strings.bytes.items, dynsym->strings.bytes.count);
  if (!writing.records)
    return;
  elf_encode_symbol(tables->env->target->format, writing.records, &(struct elf_symbol){0});
  slices_fill(tables->env->pool, &dynsym->names, (struct cursor){{dynsym->strings.bytes.count}},
              write_symbols, &writing);
}

const struct synthetic_owner dynsym_owner = {.measure = measure, .write_all = write_sections};
