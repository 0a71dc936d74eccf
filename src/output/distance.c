#include "output/distance.h"

#include <inttypes.h>

#include "explain/source_map.h"

// A part is named only if it is at least this fraction of the whole.
enum { PARTS_SHOWN = 4, LEAST_PART_DIVISOR = 50 };

struct span {
  uint64_t begin, end;
};

static uint64_t overlap(struct span span, uint64_t addr, uint64_t size) {
  uint64_t begin = max_u64(span.begin, addr), end = min_u64(span.end, addr + size);
  return begin < end ? end - begin : 0;
}

static const char *describe_size(const struct env *env, uint64_t size) {
  static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (size < 1024)
    return text_format(env->arena, "%" PRIu64 " bytes", size);
  // What would be rounded to 1024.0 takes the next unit.
  double amount = (double)size / 1024;
  const char *const *unit = units;
  for (; amount >= 1023.95; unit++)
    amount /= 1024;
  return text_format(env->arena, "%.1f %s", amount, *unit);
}

static bool takes_addresses(const struct output_section *output) {
  return (output->flags & SHF_ALLOC) && !((output->flags & SHF_TLS) && output->type == SHT_NOBITS);
}

static const char *describe_end(const struct env *env, const struct placement *placement,
                                uint64_t addr) {
  vec_each (id, &placement->file_order) {
    const struct output_section *output = &placement->outputs[*id];
    if (takes_addresses(output) && addr - output->addr < output->size)
      return text_format(env->arena, "0x%" PRIx64 " in %s", addr, output->name);
  }
  return text_format(env->arena, "0x%" PRIx64, addr);
}

static const char *describe_largest_member(const struct env *env, const struct image *image,
                                           const struct output_section *output, struct span span) {
  uint32_t largest_id = SECTION_NONE;
  uint64_t largest_size = 0;
  for (const uint32_t *id = output->members; id < output->members + output->member_count; id++) {
    uint64_t size = overlap(span, image_addr(image, *id), chunks_span(image->chunks, *id));
    if (size > largest_size) {
      largest_id = *id;
      largest_size = size;
    }
  }
  if (!largest_id)
    return "";
  const struct input_file *file = section_file(image->sections, largest_id);
  const char *text = text_format(env->arena, ", with %s from %s", describe_size(env, largest_size),
                                 section_describe(env, image->sections, largest_id));
  // A symbol that fills most of a section covers its middle.
  uint64_t half = image->sections->items[largest_id].size / 2;
  uint32_t index = source_map_find(env, image->sections, largest_id, half).symbol_index;
  if (!index || file->symbols[index].size < half)
    return text;
  return text_format(env->arena, "%s, mostly %s", text,
                     symbol_describe_name(env, str_from(input_file_symbol_name(file, index))));
}

const char *distance_explain(const struct env *env, const struct image *image, uint64_t from,
                             uint64_t to) {
  const struct placement *placement = image->placement;
  struct span span = {min_u64(from, to), max_u64(from, to)};
  uint64_t size = span.end - span.begin, unused_size = size;
  if (!size)
    return "";
  keyed_id_vec parts = {0};
  vec_each (id, &placement->file_order) {
    const struct output_section *output = &placement->outputs[*id];
    uint64_t part = takes_addresses(output) ? overlap(span, output->addr, output->size) : 0;
    unused_size -= min_u64(part, unused_size);
    vec_push(&parts, (struct keyed_id){~part, *id});
  }
  vec_push(&parts, (struct keyed_id){~unused_size, 0});
  sort_by_key(parts.items, parts.count);

  const char *text =
      text_format(env->arena, "\n  between %s and %s lie:", describe_end(env, placement, from),
                  describe_end(env, placement, to));
  for (size_t i = 0; i < min_u64(parts.count, PARTS_SHOWN); i++) {
    uint64_t part = ~parts.items[i].key;
    const struct output_section *output = &placement->outputs[parts.items[i].id];
    if (i && part <= size / LEAST_PART_DIVISOR)
      break;
    text = parts.items[i].id
               ? text_format(env->arena, "%s\n    %s of %s%s", text, describe_size(env, part),
                             output->name, describe_largest_member(env, image, output, span))
               : text_format(env->arena, "%s\n    %s that no section uses", text,
                             describe_size(env, part));
  }
  vec_free(&parts);
  return text;
}
