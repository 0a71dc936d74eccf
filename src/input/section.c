#include "input/section.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <zstd.h>

#include "base/sort.h"
#include "elf/decode.h"
#include "input/implied.h"
#include "target/target.h"

enum { BYTES_PER_TASK = 2 << 20 };

uint32_t section_find_file_table(const struct env *env, const struct section_table *table,
                                 uint32_t file_id) {
  const char *name = env->target->got.file_table_name;
  const struct object *object = &table->objects[file_id];
  for (uint32_t id = object->first_id; name && id < object->end_id; id++)
    if (text_equal(table->items[id].name, name))
      return id;
  return SECTION_NONE;
}

// Compilers fill the table with words in order, so the first guess is nearly always right.
const struct elf_reloc *section_find_word_reloc(const struct section *table, uint64_t offset,
                                                unsigned word_size) {
  uint64_t low = 0, high = min_u64(offset / word_size + 1, table->reloc_count);
  for (uint64_t at = high - 1; low < high; at = low + (high - low) / 2) {
    if (table->relocs[at].offset == offset)
      return &table->relocs[at];
    if (table->relocs[at].offset < offset)
      low = at + 1;
    else
      high = at;
  }
  return NULL;
}

const char *section_describe(const struct env *env, const struct section_table *table,
                             uint32_t section_id) {
  return text_format(env->arena, "%s:(%s)", section_file(table, section_id)->name,
                     table->items[section_id].name);
}

const char *section_describe_place(const struct env *env, const struct section_table *table,
                                   uint32_t section_id, uint64_t offset) {
  return text_format(env->arena, "%s:(%s+0x%" PRIx64 ")", section_file(table, section_id)->name,
                     table->items[section_id].name, offset);
}

uint32_t section_memory_kind(const struct section_table *table, uint32_t section_id) {
  const struct section *section = &table->items[section_id];
  if (!(section->flags & SHF_GNU_MBIND))
    return 0;
  return section_file(table, section_id)->sections[section->index].info;
}

static bool inflate(uint8_t *out, size_t size, const uint8_t *stored, size_t stored_size) {
  struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
  if (!decompressor)
    memory_exhausted();
  enum libdeflate_result result =
      libdeflate_zlib_decompress(decompressor, stored, stored_size, out, size, NULL);
  libdeflate_free_decompressor(decompressor);
  return result == LIBDEFLATE_SUCCESS;
}

struct copying {
  uint8_t *to;
  const uint8_t *from;
};

static void copy_range(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  const struct copying *copying = context;
  memcpy(copying->to + begin, copying->from + begin, end - begin);
}

bool section_copy(const struct env *env, const struct section_table *table, uint32_t section_id,
                  uint8_t *out) {
  const struct section *section = &table->items[section_id];
  if (!(section->flags & SHF_COMPRESSED)) {
    pool_for_ranges(env->pool, section->size, BYTES_PER_TASK, copy_range,
                    &(struct copying){out, section->data});
    return true;
  }
  const struct input_file *file = section_file(table, section_id);
  bool is_zdebug = !(file->sections[section->index].flags & SHF_COMPRESSED);
  size_t header_size = is_zdebug ? ZDEBUG_HEADER_SIZE : 3 * (size_t)elf_word_size(file->format);
  const uint8_t *stored = section->data + header_size;
  size_t stored_size = file->sections[section->index].size - header_size;
  uint32_t method = is_zdebug ? ELFCOMPRESS_ZLIB : elf_read32(file->format, section->data);
  if (method == ELFCOMPRESS_ZLIB && inflate(out, section->size, stored, stored_size))
    return true;
  if (method == ELFCOMPRESS_ZSTD &&
      ZSTD_decompress(out, section->size, stored, stored_size) == section->size)
    return true;
  return input_file_damaged(env, file, "section %s does not decompress", section->name);
}

const uint8_t *section_bytes(const struct env *env, const struct section_table *table,
                             uint32_t section_id) {
  const struct section *section = &table->items[section_id];
  if (!(section->flags & SHF_COMPRESSED))
    return section->data;
  uint8_t *bytes = arena_array(env->arena, uint8_t, section->size);
  return section_copy(env, table, section_id, bytes) ? bytes : NULL;
}

static bool read_implicit_addends(const struct env *env, const struct section_table *table,
                                  uint32_t section_id, const uint8_t *bytes,
                                  struct elf_reloc *relocs) {
  const struct section *section = &table->items[section_id];
  const struct input_file *file = section_file(table, section_id);
  if (!env->target->relocs.read_addends)
    return input_file_damaged(env, file, "the relocations of %s lack the addends that %s needs",
                              section->name, env->target->name);
  for (const struct elf_reloc *reloc = relocs; reloc < relocs + section->reloc_count; reloc++) {
    const struct reloc_type *type = target_reloc_type(env->target, reloc->type);
    if (!type || !range_fits(reloc->offset, type->field_size, section->size)) {
      section_report_bad_reloc(env, table, section_id, reloc);
      return false;
    }
  }
  if (bytes)
    env->target->relocs.read_addends(bytes, relocs, section->reloc_count);
  return true;
}

const struct elf_reloc *section_relocs(const struct env *env, const struct section_table *table,
                                       uint32_t section_id, const uint8_t *bytes,
                                       elf_reloc_vec *scratch) {
  const struct section *section = &table->items[section_id];
  if (section->relocs)
    return section->relocs;
  struct elf_reloc *relocs = vec_reserve(scratch, section->reloc_count);
  if (!section->reloc_count)
    return relocs;

  const struct input_file *file = section_file(table, section_id);
  const struct elf_section *header = &file->sections[section->reloc_index];
  const uint8_t *data = file->data + header->offset;
  struct elf_reloc_table measured;
  if (!elf_measure_relocs(file->format, header->type, data, header->size, &measured) ||
      !elf_decode_relocs(file->format, header->type, data, header->size, relocs)) {
    input_file_damaged(env, file, "the relocations of %s end early", section->name);
    return NULL;
  }
  if (!measured.has_addends && !read_implicit_addends(env, table, section_id, bytes, relocs))
    return NULL;
  if (file->implied_index)
    implied_symbol_redirect(env, file, relocs, section->reloc_count);
  return relocs;
}

const struct elf_reloc *section_sorted_relocs(const struct env *env,
                                              const struct section *section) {
  uint32_t count = section->reloc_count, sorted_count = 1;
  while (sorted_count < count &&
         section->relocs[sorted_count - 1].offset <= section->relocs[sorted_count].offset)
    sorted_count++;
  if (sorted_count >= count)
    return section->relocs;
  struct keyed_id *order = memory_alloc(count, sizeof *order);
  for (uint32_t i = 0; i < count; i++)
    order[i] = (struct keyed_id){section->relocs[i].offset, i};
  sort_by_key(order, count);
  struct elf_reloc *relocs = arena_array(env->arena, struct elf_reloc, count);
  for (uint32_t i = 0; i < count; i++)
    relocs[i] = section->relocs[order[i].id];
  memory_free(order);
  return relocs;
}

// The name of a type that the target refuses, and the reason. NULL for any other type.
static const char *describe_refusal(const struct env *env, uint32_t type) {
  for (const struct refused_type *row = env->target->relocs.refused_types; row && row->name;
       row++) {
    if (type - row->number < row->run_length)
      return text_format(env->arena, "%s%u %s", row->name, row->first_suffix + type - row->number,
                         row->reason);
    if (type == row->number)
      return text_format(env->arena, "%s %s", row->name, row->reason);
  }
  return NULL;
}

void section_report_bad_reloc(const struct env *env, const struct section_table *table,
                              uint32_t section_id, const struct elf_reloc *reloc) {
  const struct input_file *file = section_file(table, section_id);
  const char *name = table->items[section_id].name;
  const char *refusal = describe_refusal(env, reloc->type);
  if (refusal)
    diag_error(env->diag, "%s: relocation %s",
               section_describe_place(env, table, section_id, reloc->offset), refusal);
  else if (!target_reloc_type(env->target, reloc->type))
    diag_error(
        env->diag,
        "%s: unknown relocation type %u for %s; the file is damaged, or needs a newer linker",
        section_describe_place(env, table, section_id, reloc->offset), reloc->type,
        env->target->name);
  else if (reloc->symbol_index >= file->symbol_count)
    input_file_damaged(env, file, "a relocation of %s refers to the unknown symbol %u", name,
                       reloc->symbol_index);
  else
    input_file_damaged(env, file, "a relocation at 0x%" PRIx64 " lies outside %s", reloc->offset,
                       name);
}
