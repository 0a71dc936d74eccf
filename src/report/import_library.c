// --out-implib: an object with no contents, only an absolute symbol for each global one of the
// output. A second image, such as an application for a ROM, links against it to call the first.
// With --cmse-implib it lists only the secure gateways: see model/gateways.h.
#include "elf/encode.h"
#include "report/report_file.h"
#include "report/reports.h"
#include "synth/string_table.h"

// One string table names both the symbols and the sections.
enum { SYMTAB_INDEX = 1, STRTAB_INDEX, SECTION_COUNT };

typedef VEC(struct elf_symbol) record_vec;

// A thread-local variable has no one address, and that of an IFUNC is only its resolver's.
static bool is_importable(const struct env *env, const struct image *image,
                          const struct symbol *symbol) {
  return symbol_is_defined(symbol) && image_holds(image, symbol) && symbol->type != STT_TLS &&
         symbol->type != STT_GNU_IFUNC && symtab_part_of_global(env, symbol) == SYMTAB_GLOBAL;
}

static void add_record(const struct image *image, uint32_t symbol_id, const char *name,
                       record_vec *records, struct string_table *names) {
  struct elf_symbol record = image_symbol_entry(image, &image->symbols->items[symbol_id],
                                                symbol_record(image->symbols, symbol_id))
                                 .record;
  record.name = string_table_add(names, name);
  record.section_index = SHN_ABS;
  vec_push(records, record);
}

// What the linker and scripts define, such as _end, is left out: the other image has its own.
static void list_file(const struct env *env, const struct image *image, uint32_t file_id,
                      record_vec *records, struct string_table *names) {
  const struct input_file *file = image->sections->inputs.items[file_id];
  for (uint32_t index = file->first_global; index < file->symbol_count; index++) {
    uint32_t id = symbol_id_in_file(image->symbols, file_id, index);
    const struct symbol *symbol = &image->symbols->items[id];
    if (symbol->file_id == file_id && symbol->index == index && is_importable(env, image, symbol))
      add_record(image, id, input_file_symbol_name(file, index), records, names);
  }
}

static void list_symbols(const struct env *env, const struct image *image, record_vec *records,
                         struct string_table *names) {
  if (env->options->output.is_secure) {
    vec_each (gateway, &image->gateways.all)
      add_record(image, gateway->symbol_id,
                 str_to_text(env->arena, symbol_name(image->symbols, gateway->symbol_id)), records,
                 names);
    return;
  }
  for (uint32_t file_id = 1; file_id < image->sections->inputs.count; file_id++)
    if (image->sections->objects[file_id].ids)
      list_file(env, image, file_id, records, names);
}

static struct str encode(const struct env *env, const struct tables *tables,
                         const record_vec *records, struct string_table *names) {
  struct elf_format format = env->target->format;
  struct elf_section sections[SECTION_COUNT] = {0};
  struct elf_section *symtab = &sections[SYMTAB_INDEX], *strtab = &sections[STRTAB_INDEX];
  *symtab = (struct elf_section){.name = string_table_add(names, ".symtab"),
                                 .type = SHT_SYMTAB,
                                 .offset = elf_header_size(format) +
                                           SECTION_COUNT * elf_section_size(format),
                                 .size = records->count * elf_symbol_size(format),
                                 .link = STRTAB_INDEX,
                                 .info = 1,
                                 .alignment = elf_word_size(format),
                                 .entry_size = elf_symbol_size(format)};
  *strtab = (struct elf_section){.name = string_table_add(names, ".strtab"),
                                 .type = SHT_STRTAB,
                                 .offset = symtab->offset + symtab->size,
                                 .alignment = 1};
  strtab->size = names->bytes.count;

  struct elf_header header = headers_identify(env, tables);
  header.type = ET_REL;
  header.section_table_offset = elf_header_size(format);
  header.section_count = SECTION_COUNT;
  header.names_index = STRTAB_INDEX;
  uint8_t *bytes = arena_array(env->arena, uint8_t, strtab->offset + strtab->size);
  uint8_t *out = elf_encode_header(format, bytes, &header);
  for (size_t i = 0; i < SECTION_COUNT; i++)
    out = elf_encode_section(format, out, &sections[i]);
  vec_each (record, records)
    out = elf_encode_symbol(format, out, record);
  memcpy(out, names->bytes.items, strtab->size);
  return (struct str){(const char *)bytes, strtab->offset + strtab->size};
}

static void publish(const struct env *env, struct str bytes) {
  struct report_file file = report_file_request(
      env, (struct publication_request){env->run->implib_path, "the import library",
                                        PUBLICATION_COMPANION,
                                        .renewed_path = env->options->input.gateway_library});
  if (!file.stream)
    return;
  fwrite(bytes.data, 1, bytes.size, file.stream);
  report_file_close(env, file);
}

void import_library_write(const struct env *env, const struct tables *tables) {
  if (!env->run->implib_path)
    return;
  record_vec records = {0};
  struct string_table names = {0};
  vec_push(&records, (struct elf_symbol){0});
  string_table_add(&names, "");
  list_symbols(env, &tables->image, &records, &names);
  if (records.count > 1)
    publish(env, encode(env, tables, &records, &names));
  else
    diag_error(env->diag, "--out-implib: no object defines %s to put in %s",
               env->options->output.is_secure ? "a secure entry function" : "a global symbol",
               env->run->implib_path);
  vec_free(&records);
  vec_free(&names.bytes);
  str_map_free(&names.offsets);
}
