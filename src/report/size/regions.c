// Cuts the output into regions: its headers, its sections and the padding between them.
#include "report/size/account.h"

// A header or padding: bytes of the file that belong to no section.
static void add_span(size_region_vec *regions, const char *name, enum size_item_kind kind,
                     uint64_t offset, uint64_t size) {
  if (size)
    vec_push(
        regions,
        (struct size_region){
            .name = name, .kind = kind, .file_offset = offset, .file_size = size, .size = size});
}

static void list_elf(struct elf_format format, const struct placement *placement,
                     const struct headers *headers, size_region_vec *regions) {
  add_span(regions, "(ELF header)", SIZE_OF_HEADER, 0, elf_header_size(format));
  add_span(regions, "(program headers)", SIZE_OF_HEADER, elf_header_size(format),
           placement->segments.count * elf_segment_size(format));
  for (size_t index = 1; index < headers->sections.count; index++) {
    const struct file_section *section = &headers->sections.items[index];
    const struct elf_section *header = &section->header;
    vec_push(regions,
             (struct size_region){.name = section->name,
                                  .kind = SIZE_OF_SECTION,
                                  .output_id = section->output_id,
                                  .is_loaded = header->flags & SHF_ALLOC,
                                  .addr = header->addr,
                                  .file_offset = header->offset,
                                  .file_size = header->type == SHT_NOBITS ? 0 : header->size,
                                  .size = section->plain_size});
  }
  if (headers->table_offset)
    add_span(regions, "(section headers)", SIZE_OF_HEADER, headers->table_offset,
             headers->file_size - headers->table_offset);
}

static void list_raw_binary(const struct placement *placement, size_region_vec *regions) {
  uint64_t start = UINT64_MAX;
  vec_each (id, &placement->file_order) {
    const struct output_section *output = &placement->outputs[*id];
    if (!(output->flags & SHF_ALLOC))
      continue;
    struct size_region region = {.name = output->name,
                                 .kind = SIZE_OF_SECTION,
                                 .output_id = *id,
                                 .is_loaded = true,
                                 .addr = output->addr,
                                 .file_offset = output->load_addr,
                                 .file_size = output->type == SHT_NOBITS ? 0 : output->size,
                                 .size = output->size};
    if (region.file_size)
      start = min_u64(start, region.file_offset);
    vec_push(regions, region);
  }
  vec_each (region, regions)
    region->file_offset -= min_u64(start, region->file_offset);
}

// Intel HEX and S-records have no gaps. What their text takes beyond the bytes that it spells
// counts as a header.
static void pack_hex_records(size_region_vec *regions, uint64_t file_size) {
  uint64_t end = 0;
  vec_each (region, regions) {
    region->file_offset = end;
    end += region->file_size;
  }
  add_span(regions, "(hexadecimal records)", SIZE_OF_HEADER, end, file_size - end);
}

static void pad_to(size_region_vec *regions, uint64_t *end, uint64_t offset) {
  if (offset <= *end)
    return;
  add_span(regions, "(padding)", SIZE_OF_PADDING, *end, offset - *end);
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

size_region_vec size_regions_find(const struct env *env, const struct image *image,
                                  const struct headers *headers, uint64_t file_size) {
  size_region_vec found = {0};
  if (image->matches->plan->raw_format)
    list_raw_binary(image->placement, &found);
  else
    list_elf(env->target->format, image->placement, headers, &found);
  if (image->matches->plan->raw_format > RAW_BINARY)
    pack_hex_records(&found, file_size);
  size_region_vec regions = tile(&found, file_size);
  vec_free(&found);
  return regions;
}
