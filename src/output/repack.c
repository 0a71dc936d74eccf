#include "output/repack.h"

#include "base/zeros.h"
#include "elf/decode.h"
#include "elf/encode.h"
#include "target/target.h"

enum { BYTES_PER_TASK = 2 << 20 };

struct copy {
  uint8_t *to;
  struct str from;
};

typedef VEC(struct copy) copy_vec;

struct draft draft_open(const struct env *env, const uint8_t *bytes, uint64_t size,
                        const struct placement *placement, uint32_t section_count) {
  struct draft draft = {.bytes = bytes, .placement = placement, .section_count = section_count};
  struct elf_format format;
  elf_decode_header(bytes, size, &draft.header, &format);
  const struct elf_section *headers = elf_decode_sections(
      env->arena, format, bytes + draft.header.section_table_offset, section_count);
  const char *names = (const char *)bytes + headers[section_count - 1].offset;
  draft.sections = arena_array(env->arena, struct draft_section, section_count);
  for (uint32_t i = 0; i < section_count; i++) {
    struct draft_section *section = &draft.sections[i];
    *section = (struct draft_section){.header = headers[i], .name = names + headers[i].name};
    if (i && headers[i].type != SHT_NOBITS) {
      section->bytes = (struct str){(const char *)bytes + headers[i].offset, headers[i].size};
      vec_push(&section->pieces, section->bytes);
    }
  }
  draft.fixed_size = elf_header_size(format) + placement->segments.count * elf_segment_size(format);
  vec_each (segment, &placement->segments)
    if (segment->type == PT_LOAD && segment->file_size)
      draft.fixed_size = max_u64(draft.fixed_size, segment->offset + segment->file_size);
  return draft;
}

struct draft_section *draft_find(const struct draft *draft, const char *name) {
  for (uint32_t i = 1; i < draft->section_count; i++)
    if (text_equal(draft->sections[i].name, name))
      return &draft->sections[i];
  return NULL;
}

static bool stays(const struct draft *draft, const struct draft_section *section) {
  if (section->header.type == SHT_NOBITS)
    return draft->placement->segments.count && (section->header.flags & SHF_ALLOC);
  return section->pieces.count == 1 && section->pieces.items->data == section->bytes.data &&
         range_fits((uint64_t)((const uint8_t *)section->bytes.data - draft->bytes),
                    section->bytes.size, draft->fixed_size);
}

uint64_t draft_settle(const struct env *env, struct draft *draft) {
  struct elf_format format = env->target->format;
  uint64_t offset = draft->fixed_size;
  for (uint32_t i = 1; i < draft->section_count; i++) {
    struct draft_section *section = &draft->sections[i];
    if (stays(draft, section))
      continue;
    section->header.offset = offset = align_up(offset, max_u64(section->header.alignment, 1));
    vec_each (piece, &section->pieces)
      offset += piece->size;
    if (section->header.type != SHT_NOBITS)
      section->header.size = offset - section->header.offset;
  }
  draft->header.section_table_offset = offset = align_up(offset, elf_word_size(format));
  offset += (uint64_t)draft->section_count * elf_section_size(format);
  if (!format.is_64_bit && offset > UINT32_MAX)
    diag_error(env->diag, "with its index, the output would pass the 4 GiB of a 32-bit ELF file; "
                          "pass --no-gdb-index");
  return offset;
}

uint64_t draft_final_offset(const struct draft *draft, const uint8_t *byte) {
  for (uint32_t i = 1; i < draft->section_count; i++) {
    uint64_t distance = (uintptr_t)byte - (uintptr_t)draft->sections[i].bytes.data;
    if (distance < draft->sections[i].bytes.size)
      return draft->sections[i].header.offset + distance;
  }
  return (uint64_t)(byte - draft->bytes);
}

static void add_copies(copy_vec *copies, uint8_t *to, struct str from) {
  for (size_t done = 0; done < from.size; done += BYTES_PER_TASK)
    vec_push(copies, (struct copy){to + done,
                                   {from.data + done, min_u64(from.size - done, BYTES_PER_TASK)}});
}

static void run_copy(void *context, size_t index, unsigned worker) {
  (void)worker;
  const struct copy *copy = (const struct copy *)context + index;
  zeros_copy_around(copy->to, copy->from);
}

static void write_headers(struct elf_format format, const struct draft *draft, uint8_t *file) {
  uint8_t *out = elf_encode_header(format, file, &draft->header);
  vec_each (segment, &draft->placement->segments) {
    struct elf_segment moved = *segment;
    if (segment->type != PT_LOAD && segment->file_size && segment->offset >= draft->fixed_size)
      moved.offset = draft_final_offset(draft, draft->bytes + segment->offset);
    out = elf_encode_segment(format, out, &moved);
  }
  out = file + draft->header.section_table_offset;
  for (uint32_t i = 0; i < draft->section_count; i++)
    out = elf_encode_section(format, out, &draft->sections[i].header);
}

void draft_copy(const struct env *env, const struct draft *draft, uint8_t *file) {
  copy_vec copies = {0};
  add_copies(&copies, file, (struct str){(const char *)draft->bytes, draft->fixed_size});
  for (uint32_t i = 1; i < draft->section_count; i++) {
    const struct draft_section *section = &draft->sections[i];
    uint64_t offset = section->header.offset;
    for (size_t n = 0; n < section->pieces.count && !stays(draft, section); n++) {
      add_copies(&copies, file + offset, section->pieces.items[n]);
      offset += section->pieces.items[n].size;
    }
  }
  pool_for(env->pool, copies.count, run_copy, copies.items);
  vec_free(&copies);
  write_headers(env->target->format, draft, file);
}
