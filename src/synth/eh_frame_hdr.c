#include "synth/eh_frame_hdr.h"

#include "base/atomic.h"
#include "options/options.h"

enum { HEADER_SIZE = 12, ENTRY_SIZE = 8, FILES_PER_TASK = 32, ENTRIES_PER_TASK = 16384 };

// The version, and the DW_EH_PE encodings of the pointer to .eh_frame (pcrel, sdata4), the count
// (udata4) and the entries (datarel, sdata4).
static const uint8_t preamble[] = {1, 0x1b, 0x03, 0x3b};

void eh_frame_hdr_plan(const struct env *env, const struct image *image) {
  const struct eh_frames *frames = image->scan->frames;
  if (env->options->has_eh_frame_hdr && frames->last_id)
    image_set_size(image, SYNTHETIC_EH_FRAME_HDR,
                   HEADER_SIZE + frames->kept_fde_count * ENTRY_SIZE);
}

// Keys are biased so that they sort as the signed offsets that they stand for.
#define KEY_BIAS (UINT64_C(1) << 31)

static bool list_section(const struct image *image, const struct eh_section *frame, uint64_t base,
                         struct keyed_id **next) {
  bool fits = true;
  for (uint32_t number = 0; number < frame->record_count; number++) {
    const struct eh_record *record = &frame->records[number];
    if (record->kind != RECORD_FDE || !record->is_kept)
      continue;
    uint64_t function = placement_addr(image->placement, image->extents, record->function_id,
                                       record->function_offset) -
                        base;
    uint64_t fde = image_addr(image, frame->section_id) + frame->homes[number].offset - base;
    fits &= fits_signed(function, 32) && fits_signed(fde, 32);
    *(*next)++ = (struct keyed_id){function + KEY_BIAS, (uint32_t)fde};
  }
  return fits;
}

struct listing {
  const struct image *image;
  uint64_t base;
  struct keyed_id *entries;
  uint64_t *starts; // By file id: its first entry.
  uint32_t far_id;  // The first section with an entry that does not fit, or UINT32_MAX.
};

static void list_files(void *context, size_t begin, size_t end, unsigned worker) {
  (void)worker;
  struct listing *listing = context;
  struct keyed_id *next = listing->entries + listing->starts[begin];
  for (size_t file_id = begin; file_id < end; file_id++)
    for (const struct eh_section *frame = listing->image->scan->frames->by_file[file_id]; frame;
         frame = frame->next)
      if (!list_section(listing->image, frame, listing->base, &next))
        relaxed_min(&listing->far_id, frame->section_id);
}

static struct keyed_id *list_entries(const struct env *env, const struct image *image,
                                     uint64_t base) {
  const struct eh_frames *frames = image->scan->frames;
  uint32_t file_count = image->sections->inputs.count;
  struct listing listing = {image, base,
                            arena_array(env->arena, struct keyed_id, frames->kept_fde_count),
                            arena_array(env->arena, uint64_t, file_count), UINT32_MAX};
  uint64_t count = 0;
  for (uint32_t file_id = 0; file_id < file_count; file_id++) {
    listing.starts[file_id] = count;
    for (const struct eh_section *frame = frames->by_file[file_id]; frame; frame = frame->next)
      count += frame->kept_fde_count;
  }
  pool_for_ranges(env->pool, file_count, FILES_PER_TASK, list_files, &listing);
  if (listing.far_id != UINT32_MAX && env->target->format.is_64_bit)
    diag_error(env->diag,
               "%s: describes code more than 2 GiB from .eh_frame_hdr; pass --no-eh-frame-hdr",
               section_describe(env, image->sections, listing.far_id));
  sort_in_parallel(env->pool, listing.entries, count);
  return listing.entries;
}

struct encoding {
  struct elf_format format;
  const struct keyed_id *entries;
  uint8_t *table;
};

static void encode_entries(void *context, size_t begin, size_t end, unsigned worker) {
  (void)worker;
  const struct encoding *encoding = context;
  struct elf_format format = encoding->format;
  uint8_t *out = encoding->table + begin * ENTRY_SIZE;
  for (const struct keyed_id *entry = encoding->entries + begin; entry < encoding->entries + end;
       entry++)
    out = elf_write32(format, elf_write32(format, out, entry->key - KEY_BIAS), entry->id);
}

void eh_frame_hdr_write(const struct env *env, const struct image *image, uint8_t *file) {
  uint8_t *out = image_bytes(image, SYNTHETIC_EH_FRAME_HDR, file);
  if (!out)
    return;
  struct elf_format format = env->target->format;
  const struct eh_frames *frames = image->scan->frames;
  uint64_t base = image_addr(image, SYNTHETIC_EH_FRAME_HDR);
  struct encoding encoding = {format, list_entries(env, image, base), out + HEADER_SIZE};
  pool_for_ranges(env->pool, frames->kept_fde_count, ENTRIES_PER_TASK, encode_entries, &encoding);
  uint64_t eh_frame_addr = placement_output(image->placement, frames->last_id)->addr;
  out = mempcpy(out, preamble, sizeof preamble);
  out = elf_write32(format, out, eh_frame_addr - (base + sizeof preamble));
  elf_write32(format, out, frames->kept_fde_count);
}
