#include "synth/dynamic.h"

#include <assert.h>

#include "input/shared_library.h"
#include "symbols/libraries.h"
#include "synth/tables.h"

// GNU's extensions that <elf.h> lacks.
enum { DT_GNU_FLAGS_1 = 0x6ffffdf4, DF_GNU_1_UNIQUE = 1 };

static void add(dynamic_entry_vec *entries, uint64_t tag, uint64_t value) {
  vec_push(entries, (struct dynamic_entry){tag, value});
}

static void add_unless_zero(dynamic_entry_vec *entries, uint64_t tag, uint64_t value) {
  if (value)
    add(entries, tag, value);
}

static void add_joined(const struct env *env, dynamic_entry_vec *entries, uint64_t tag,
                       const text_vec *parts, struct string_table *strings) {
  if (!parts->count)
    return;
  size_t size = 0;
  vec_each (part, parts)
    size += strlen(*part) + 1;
  char *joined = arena_array(env->arena, char, size), *end = joined;
  vec_each (part, parts) {
    if (part != parts->items)
      *end++ = ':';
    end = stpcpy(end, *part);
  }
  add(entries, tag, string_table_add(strings, joined));
}

static void add_names(const struct env *env, const struct image *image, dynamic_entry_vec *entries,
                      struct string_table *strings) {
  const struct options *options = env->options;
  vec_each (file_id, &image->exports->needed)
    add(entries, DT_NEEDED,
        string_table_add(strings, image->sections->inputs.items[*file_id]->library->soname));
  if (options->dynamic.soname)
    add(entries, DT_SONAME, string_table_add(strings, options->dynamic.soname));
  vec_each (name, &options->dynamic.filters)
    add(entries, DT_FILTER, string_table_add(strings, *name));
  vec_each (name, &options->dynamic.auxiliaries)
    add(entries, DT_AUXILIARY, string_table_add(strings, *name));
  add_joined(env, entries, options->dynamic.new_dtags ? DT_RUNPATH : DT_RPATH,
             &options->dynamic.rpaths, strings);
  add_joined(env, entries, DT_AUDIT, &options->dynamic.audits, strings);
  text_vec auditors = libraries_list_auditors(env, image->sections->inputs);
  add_joined(env, entries, DT_DEPAUDIT, &auditors, strings);
  vec_free(&auditors);
}

static bool calls_variant(const struct env *env, const struct image *image, const struct plt *plt) {
  uint8_t flag = env->target->plt.variant_call_flag;
  for (size_t i = 0; flag && i < plt->imports.count; i++) {
    uint32_t id = plt->imports.items[i];
    const struct elf_symbol *record = symbol_record(image->symbols, id);
    if ((image->symbols->items[id].processor_marks | (record ? record->other : 0)) & flag)
      return true;
  }
  return false;
}

void dynamic_recount_relocs(const struct tables *tables, dynamic_entry_vec *entries) {
  uint64_t tag = tables->env->target->has_addends ? DT_RELACOUNT : DT_RELCOUNT;
  uint64_t count = dynamic_relocs_count(&tables->relocs, DYNAMIC_RELATIVE);
  vec_each (entry, entries) {
    if (entry->tag == tag) {
      entry->value = count;
      return;
    }
  }
  if (!tables->env->options->relocs.pack_android)
    add_unless_zero(entries, tag, count);
}

dynamic_entry_vec dynamic_plan(const struct tables *tables, struct string_table *strings) {
  const struct env *env = tables->env;
  const struct image *image = &tables->image;
  const struct options *options = env->options;
  const struct plt *plt = &tables->plt;
  dynamic_entry_vec fixed = {0}, *entries = &fixed;
  add_names(env, image, entries, strings);

  bool is_symbolic = options_is_shared(options) && options->exports.symbolic == SYMBOLIC_ALL &&
                     !options_lists_symbols(options);
  // A library with initial-exec or local-exec TLS needs room in the static TLS block, so dlopen may
  // fail.
  bool uses_static_tls = options_is_shared(options) &&
                         (image->scan->has_local_exec_relocs ||
                          got_has_reloc(&tables->got, env->target->dynamic.tls_tp_offset));
  add_unless_zero(entries, DT_FLAGS,
                  options->dynamic.flags | (is_symbolic ? DF_SYMBOLIC : 0) |
                      (image->scan->has_text_relocs ? DF_TEXTREL : 0) |
                      (uses_static_tls ? DF_STATIC_TLS : 0));
  add_unless_zero(entries, DT_FLAGS_1,
                  options->dynamic.flags_1 | (options->output.kind == OUTPUT_PIE ? DF_1_PIE : 0));
  if (image->scan->has_text_relocs)
    add(entries, DT_TEXTREL, 0);
  add_unless_zero(entries, DT_GNU_FLAGS_1, options->dynamic.z_unique ? DF_GNU_1_UNIQUE : 0);
  if (!options_is_shared(options) && !options->dynamic.z_rodynamic)
    add(entries, DT_DEBUG, 0);
  if (calls_variant(env, image, plt))
    add(entries, env->target->plt.variant_call_tag, 0);
  for (size_t i = 0; i < COUNT_OF(plt->shape.tags) && plt->shape.tags[i]; i++)
    add(entries, plt->shape.tags[i], 0);
  if (plt->shape.flags_tag && plt->imports.count)
    add(entries, plt->shape.flags_tag, plt->shape.flags);
  dynamic_recount_relocs(tables, entries);
  add_unless_zero(entries, DT_VERDEFNUM, tables->versions.definition_count);
  add_unless_zero(entries, DT_VERNEEDNUM, tables->versions.library_count);
  return fixed;
}

// `size_tag` may be DT_NULL. Returns whether the table is there.
static bool add_table(const struct image *image, dynamic_entry_vec *entries, enum synthetic_id id,
                      uint64_t addr_tag, uint64_t size_tag) {
  if (!image_has(image, id))
    return false;
  add(entries, addr_tag, image_addr(image, id));
  if (size_tag != DT_NULL)
    add(entries, size_tag, image->chunks->sizes[id]);
  return true;
}

static void add_array(const struct image *image, dynamic_entry_vec *entries, uint32_t type,
                      uint64_t addr_tag, uint64_t size_tag) {
  vec_each (id, &image->placement->file_order) {
    const struct output_section *output = &image->placement->outputs[*id];
    if (output->type == type) {
      add(entries, addr_tag, output->addr);
      add(entries, size_tag, output->size);
      return;
    }
  }
}

static void add_function(const struct image *image, dynamic_entry_vec *entries, uint64_t tag,
                         const char *name) {
  const struct symbol *symbol = image_symbol_named(image, name);
  if (image_holds(image, symbol))
    add(entries, tag, image_symbol_addr(image, symbol));
}

static void add_reloc_table(const struct image *image, dynamic_entry_vec *entries,
                            enum synthetic_id id, uint64_t entry_size) {
  static const struct {
    uint32_t type, addr_tag, size_tag, entry_size_tag;
  } forms[] = {
      {SHT_REL, DT_REL, DT_RELSZ, DT_RELENT},
      {SHT_RELA, DT_RELA, DT_RELASZ, DT_RELAENT},
      {SHT_RELR, DT_RELR, DT_RELRSZ, DT_RELRENT},
      {SHT_ANDROID_REL, DT_ANDROID_REL, DT_ANDROID_RELSZ, DT_RELENT},
      {SHT_ANDROID_RELA, DT_ANDROID_RELA, DT_ANDROID_RELASZ, DT_RELAENT},
      {SHT_ANDROID_RELR, DT_ANDROID_RELR, DT_ANDROID_RELRSZ, DT_ANDROID_RELRENT},
  };
  for (size_t i = 0; i < COUNT_OF(forms); i++)
    if (forms[i].type == image->sections->items[id].type &&
        add_table(image, entries, id, forms[i].addr_tag, forms[i].size_tag))
      add(entries, forms[i].entry_size_tag, entry_size);
}

static void add_memtag_tags(const struct env *env, const struct image *image,
                            dynamic_entry_vec *entries) {
  const struct memtag_abi *abi = env->target->memtag;
  if (!abi || !options_tag_memory(env->options))
    return;
  add(entries, abi->mode_tag, env->options->machine.memtag_mode == MEMTAG_ASYNC);
  add(entries, abi->heap_tag, env->options->machine.memtag_heap);
  add(entries, abi->stack_tag, env->options->machine.memtag_stack);
  add_table(image, entries, SYNTHETIC_MEMTAG_TABLE, abi->table_tag, abi->table_size_tag);
}

static dynamic_entry_vec list_entries(const struct tables *tables) {
  const struct env *env = tables->env;
  const struct image *image = &tables->image;
  struct elf_format format = env->target->format;
  bool is_rela = env->target->has_addends;
  dynamic_entry_vec entries = {0};
  vec_append(&entries, &tables->fixed_dynamic_entries);
  add_function(image, &entries, DT_INIT, env->options->dynamic.init);
  add_function(image, &entries, DT_FINI, env->options->dynamic.fini);
  add_array(image, &entries, SHT_PREINIT_ARRAY, DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ);
  add_array(image, &entries, SHT_INIT_ARRAY, DT_INIT_ARRAY, DT_INIT_ARRAYSZ);
  add_array(image, &entries, SHT_FINI_ARRAY, DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
  add_table(image, &entries, SYNTHETIC_SYSV_HASH, DT_HASH, DT_NULL);
  add_table(image, &entries, SYNTHETIC_GNU_HASH, DT_GNU_HASH, DT_NULL);
  add_table(image, &entries, SYNTHETIC_DYNSTR, DT_STRTAB, DT_STRSZ);
  if (add_table(image, &entries, SYNTHETIC_DYNSYM, DT_SYMTAB, DT_NULL))
    add(&entries, DT_SYMENT, elf_symbol_size(format));
  add_table(image, &entries, SYNTHETIC_VERSYM, DT_VERSYM, DT_NULL);
  add_table(image, &entries, SYNTHETIC_VERDEF, DT_VERDEF, DT_NULL);
  add_table(image, &entries, SYNTHETIC_VERNEED, DT_VERNEED, DT_NULL);
  add_reloc_table(image, &entries, SYNTHETIC_DYNAMIC_RELOCS, elf_reloc_size(format, is_rela));
  add_reloc_table(image, &entries, SYNTHETIC_RELR, elf_word_size(format));
  const struct signing_abi *signing = env->target->signing;
  if (signing &&
      add_table(image, &entries, SYNTHETIC_SIGNED_RELR, signing->relr_tag, signing->relr_size_tag))
    add(&entries, signing->relr_entry_size_tag, elf_word_size(format));
  if (add_table(image, &entries, SYNTHETIC_PLT_RELOCS, DT_JMPREL, DT_PLTRELSZ))
    add(&entries, DT_PLTREL, is_rela ? DT_RELA : DT_REL);
  if (env->target->got.tag != DT_PLTGOT)
    add_table(image, &entries, SYNTHETIC_PLT_SLOTS, DT_PLTGOT, DT_NULL);
  const struct plt *plt = &tables->plt;
  if (plt->shape.entries_tag && image_has(image, SYNTHETIC_PLT))
    add(&entries, plt->shape.entries_tag,
        image_addr(image, SYNTHETIC_PLT) + plt->shape.header_size - plt->shape.entries_tag_bias);
  const struct plt_marks *marks = &plt->shape.marks;
  if (plt_is_marked(plt) &&
      add_table(image, &entries, plt_call_section(plt), marks->addr_tag, marks->size_tag))
    add(&entries, marks->entry_size_tag, plt_call_size(plt));
  if (env->target->got.tag && image_has(image, SYNTHETIC_GOT))
    add(&entries, env->target->got.tag, image_bases(env, image).got_addr);
  add_memtag_tags(env, image, &entries);
  for (unsigned i = 0; i <= env->options->dynamic.spare_tags; i++)
    add(&entries, DT_NULL, 0);
  return entries;
}

// Which entries there are depends on which output sections there are, but not on their addresses.
static uint64_t measure(const struct tables *tables, enum synthetic_id id UNUSED) {
  if (!tables->image.exports->is_dynamic || !tables->image.placement)
    return tables->image.exports->is_dynamic;
  dynamic_entry_vec entries = list_entries(tables);
  uint64_t size = entries.count * 2 * elf_word_size(tables->env->target->format);
  vec_free(&entries);
  return size;
}

static void write_section(const struct tables *tables, enum synthetic_id id UNUSED, uint8_t *out) {
  struct elf_format format = tables->env->target->format;
  dynamic_entry_vec entries = list_entries(tables);
  assert(entries.count * 2 * elf_word_size(format) ==
         tables->image.chunks->sizes[SYNTHETIC_DYNAMIC]);
  vec_each (entry, &entries)
    out = elf_write_word(format, elf_write_word(format, out, entry->tag), entry->value);
  vec_free(&entries);
}

const struct synthetic_owner dynamic_owner = {.measure = measure, .write = write_section};
