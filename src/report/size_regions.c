// Cuts the output into regions. They are read from the file's own headers, because compression and
// the debug index move and resize sections after the layout is done.
#include "elf/decode.h"
#include "report/sizes.h"

static void add_header(size_region_vec *regions, const char *name, uint64_t offset, uint64_t size) {
  if (size)
    vec_push(regions, (struct size_region){.name = name,
                                           .kind = SIZE_OF_HEADER,
                                           .file_offset = offset,
                                           .file_size = size,
                                           .size = size});
}

static struct size_region region_of_section(struct elf_format format, const uint8_t *file,
                                            const struct elf_section *header, const char *names) {
  struct size_region region = {.name = names + header->name,
                               .kind = SIZE_OF_SECTION,
                               .is_loaded = header->flags & SHF_ALLOC,
                               .addr = header->addr,
                               .file_offset = header->offset,
                               .file_size = header->type == SHT_NOBITS ? 0 : header->size,
                               .size = header->size};
  size_t word_size = elf_word_size(format);
  if ((header->flags & SHF_COMPRESSED) && region.file_size >= 2 * word_size)
    region.size = elf_read_word(format, file + header->offset + word_size);
  else if (text_after(region.name, ".zdebug_") && region.file_size >= ZDEBUG_HEADER_SIZE)
    region.size = read_be64(file + header->offset + 4);
  return region;
}

static void list_section_table(const struct env *env, const struct placement *placement,
                               struct str file, uint64_t table_offset, size_region_vec *regions) {
  const uint8_t *bytes = (const uint8_t *)file.data;
  struct elf_format format = env->target->format;
  size_t count = (file.size - table_offset) / elf_section_size(format);
  const struct elf_section *sections =
      elf_decode_sections(env->arena, format, bytes + table_offset, count);
  for (size_t index = 1; index < count; index++) {
    struct size_region region =
        region_of_section(format, bytes, &sections[index], file.data + sections[count - 1].offset);
    uint32_t id = index <= placement->file_order.count ? placement->file_order.items[index - 1] : 0;
    if (placement->outputs[id].size == region.size)
      region.output_id = id;
    vec_push(regions, region);
  }
  add_header(regions, "(section headers)", table_offset, file.size - table_offset);
}

static struct size_region region_of_output(const struct placement *placement, uint32_t id) {
  const struct output_section *output = &placement->outputs[id];
  return (struct size_region){.name = output->name,
                              .kind = SIZE_OF_SECTION,
                              .output_id = id,
                              .is_loaded = output->flags & SHF_ALLOC,
                              .addr = output->addr,
                              .file_offset = output->file_offset,
                              .file_size = output->type == SHT_NOBITS ? 0 : output->size,
                              .size = output->size};
}

static void list_elf(const struct env *env, const struct placement *placement, struct str file,
                     size_region_vec *regions) {
  struct elf_header header;
  struct elf_format format;
  elf_decode_header((const uint8_t *)file.data, file.size, &header, &format);
  add_header(regions, "(ELF header)", 0, header.header_size);
  add_header(regions, "(program headers)", header.segment_table_offset,
             placement->segments.count * elf_segment_size(format));
  if (header.section_table_offset) {
    list_section_table(env, placement, file, header.section_table_offset, regions);
    return;
  }
  vec_each (id, &placement->file_order) {
    struct size_region region = region_of_output(placement, *id);
    if (region.is_loaded || range_fits(region.file_offset, region.file_size, file.size))
      vec_push(regions, region);
  }
}

static void list_raw_binary(const struct placement *placement, size_region_vec *regions) {
  uint64_t start = UINT64_MAX;
  vec_each (id, &placement->file_order) {
    struct size_region region = region_of_output(placement, *id);
    if (!region.is_loaded)
      continue;
    region.file_offset = placement->outputs[*id].load_addr;
    if (region.file_size)
      start = min_u64(start, region.file_offset);
    vec_push(regions, region);
  }
  vec_each (region, regions)
    region->file_offset -= min_u64(start, region->file_offset);
}

static void pad_to(size_region_vec *regions, uint64_t *end, uint64_t offset) {
  if (offset <= *end)
    return;
  vec_push(regions, (struct size_region){.name = "(padding)",
                                         .kind = SIZE_OF_PADDING,
                                         .file_offset = *end,
                                         .file_size = offset - *end,
                                         .size = offset - *end});
  *end = offset;
}

// Bytes that two sections share, as --no-check-sections allows, count for the first.
static size_region_vec tile(const size_region_vec *found, uint64_t file_size) {
  keyed_id_vec order = {0};
  for (uint32_t i = 0; i < found->count; i++)
    vec_push(&order, (struct keyed_id){found->items[i].file_offset, i});
  sort_by_key(order.items, order.count);
  size_region_vec regions = {0};
  uint64_t end = 0;
  vec_each (item, &order) {
    struct size_region region = found->items[item->id];
    if (region.file_size) {
      pad_to(&regions, &end, region.file_offset);
      region.file_size -= min_u64(region.file_size, end - region.file_offset);
    }
    region.file_offset = end;
    end += region.file_size;
    vec_push(&regions, region);
  }
  pad_to(&regions, &end, file_size);
  vec_free(&order);
  return regions;
}

size_region_vec size_regions_find(const struct env *env, const struct placement *placement,
                                  struct str file, bool is_raw_binary) {
  size_region_vec found = {0};
  if (is_raw_binary)
    list_raw_binary(placement, &found);
  else
    list_elf(env, placement, file, &found);
  size_region_vec regions = tile(&found, file.size);
  vec_free(&found);
  return regions;
}
