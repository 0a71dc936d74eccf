#include "output/write.h"

#include "base/trace.h"
#include "base/zeros.h"
#include "debug/compress.h"
#include "debug/debug_names.h"
#include "debug/gdb_index.h"
#include "elf/encode.h"
#include "io/output_file.h"
#include "output/chunk_writer.h"
#include "output/gaps.h"
#include "output/hex_records.h"

enum { BYTES_PER_COPY = 2 << 20, DIRTY_SIZE_LIMIT = 256 << 20, DIRT = 0xa5 };

// Under --dirty-output, a byte that no chunk writes shows in the file.
static void dirty_if_asked(const struct env *env, struct output_buffer *buffer) {
  if (!env->run->dirty_output || buffer->keeps_debug || buffer->memory.size > DIRTY_SIZE_LIMIT)
    return;
  memset(buffer->memory.bytes, DIRT, buffer->memory.size);
  buffer->is_zeroed = false;
}

struct early_sections write_early_sections(const struct contents_job *job,
                                           const struct layout *layout) {
  const struct env *env = job->env;
  const struct image *image = &job->tables->image;
  compress_refuse_unreadable(env, image->placement);
  if (layout_raw_format(layout) || diag_failed(env->diag))
    return (struct early_sections){0};
  struct early_sections early = early_sections_create(env, image, job->relocs);
  if (!early.items)
    return early;
  dirty_if_asked(env, &early.buffer);
  chunk_writer_run(job, layout, &early.buffer);
  if (diag_failed(env->diag))
    return early;
  trace_phase(env->trace, "index DWARF");
  gdb_index_make(env, image, &early);
  debug_names_make(env, image, &early);
  trace_phase(env->trace, "compress DWARF");
  compress_sections(env, image->placement, &early);
  return early;
}

struct copy {
  uint8_t *to;
  struct str from;
};

struct copying {
  const struct output_buffer *buffer;
  VEC(struct copy) copies;
};

// Returns the end of the copy.
static uint8_t *add_copies(struct copying *copying, uint8_t *to, struct str from) {
  for (size_t done = 0; done < from.size; done += BYTES_PER_COPY)
    vec_push(
        &copying->copies,
        (struct copy){to + done, {from.data + done, min_u64(from.size - done, BYTES_PER_COPY)}});
  return to + from.size;
}

static void run_copy(void *context, size_t index, unsigned worker UNUSED) {
  const struct copying *copying = context;
  const struct copy *copy = &copying->copies.items[index];
  output_buffer_clear(copying->buffer, copy->to, copy->from.size);
  zeros_copy_around(copy->to, copy->from);
}

// Points the buffer at each section's place in the file, or copies the section there if it has been
// written already.
static void place_sections(const struct contents_job *job, const struct early_sections *early,
                           const struct headers *headers, struct output_buffer *buffer) {
  const struct placement *placement = job->tables->image.placement;
  uint8_t **sections = arena_array(job->env->arena, uint8_t *, placement->output_count);
  uint8_t **relocs = arena_array(job->env->arena, uint8_t *, placement->output_count);
  struct copying copying = {.buffer = buffer};
  vec_each (id, &placement->file_order) {
    if (placement->outputs[*id].type == SHT_NOBITS)
      continue;
    uint32_t relocs_index = job->relocs->items ? job->relocs->items[*id].index : 0;
    uint8_t *bytes = buffer->memory.bytes + placement->outputs[*id].file_offset;
    uint8_t *reloc_bytes =
        buffer->memory.bytes + headers->sections.items[relocs_index].header.offset;
    if (!early_sections_has(early, *id)) {
      sections[*id] = bytes;
      relocs[*id] = reloc_bytes;
      continue;
    }
    add_copies(&copying, reloc_bytes, early->items[*id].relocs);
    if (!early_sections_is_replaced(early, *id))
      add_copies(&copying, bytes, early->items[*id].bytes);
    vec_each (piece, &early->items[*id].pieces)
      bytes = add_copies(&copying, bytes, *piece);
  }
  pool_for(job->env->pool, copying.copies.count, run_copy, &copying);
  vec_free(&copying.copies);
  buffer->sections = sections;
  buffer->relocs = relocs;
}

struct publication_request write_request(const struct env *env) {
  return (struct publication_request){env->options->output.path, "the output", PUBLICATION_OUTPUT,
                                      .is_executable = env->options->policy.makes_segments};
}

uint64_t write_total_size(const struct output_parts *parts) {
  const struct debug_file *debug_file = parts->debug_file;
  return debug_file->offset ? debug_file->offset + debug_file->headers.file_size
                            : parts->headers->file_size;
}

struct seal_places write_seal_places(const struct output_parts *parts) {
  const struct image *image = &parts->job.tables->image;
  struct seal_places places = {.debug_file = parts->debug_file->offset,
                               .crc = parts->headers->crc_offset};
  if (image_has_bytes(image, SYNTHETIC_BUILD_ID)) {
    places.build_id = placement_file_offset(image->placement, SYNTHETIC_BUILD_ID) +
                      elf_note_header_size(ELF_NOTE_GNU);
    places.debug_build_id = debug_file_find_copy(parts->debug_file, places.build_id);
  }
  return places;
}

void write_file(const struct output_parts *parts, uint8_t *file, const bool *keeps_debug) {
  struct output_buffer buffer = {
      .memory = {file, write_total_size(parts)}, .is_zeroed = true, .keeps_debug = keeps_debug};
  dirty_if_asked(parts->job.env, &buffer);
  place_sections(&parts->job, parts->early, parts->headers, &buffer);
  chunk_writer_run(&parts->job, parts->layout, &buffer);
  headers_write(parts->job.tables, parts->headers, &buffer);
  if (parts->debug_file->offset)
    debug_file_write(parts->job.tables, parts->debug_file, parts->headers, &buffer);
}

static uint8_t *create_files(const struct output_parts *parts) {
  const struct env *env = parts->job.env;
  const struct debug_file *debug_file = parts->debug_file;
  struct publication_request request = write_request(env);
  uint64_t size = parts->headers->file_size;
  // A raw image is cut from the ELF file, as objcopy would, and so has the same build ID.
  if (layout_raw_format(parts->layout))
    return output_memory(env, request.path, size);
  bool is_sparse = gaps_are_large(parts->layout, &parts->job.tables->image, parts->headers);
  if (debug_file->offset)
    return output_file_create_pair(env, (struct output_piece){request, 0, size, is_sparse},
                                   (struct output_piece){debug_file_request(env),
                                                         debug_file->offset,
                                                         debug_file->headers.file_size, false});
  return (is_sparse ? output_file_create_sparse : output_file_create)(env, request, size);
}

struct written_output write_output(const struct output_parts *parts) {
  const struct env *env = parts->job.env;
  struct written_output written = {.size = parts->headers->file_size};
  uint8_t *file = create_files(parts);
  if (file)
    write_file(parts, file, NULL);
  if (!diag_checkpoint(env->diag))
    return written;
  trace_phase(env->trace, "build ID");
  written.seal = seal_create(env, write_seal_places(parts), write_total_size(parts));
  seal_sum_all(env, &written.seal, file);
  seal_write(env, &written.seal, file);
  struct raw_image image = {parts->job.tables->image.placement, file, parts->headers->entry_addr};
  enum raw_format format = layout_raw_format(parts->layout);
  if (format == RAW_BINARY)
    written.size = raw_binary_write(env, &image, write_request(env));
  else if (format)
    written.size = hex_records_write(env, &image, format, write_request(env));
  return written;
}
