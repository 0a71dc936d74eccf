#include "output/debug_file.h"

#include <sys/stat.h>

#include "elf/encode.h"

// Builds try out their flags with -o /dev/null, and nothing may be made beside that.
static bool is_output_thrown_away(const struct options *options) {
  return destination_is_same_file(options->output.path, "/dev/null");
}

struct publication_request debug_file_request(const struct env *env) {
  const struct options *options = env->options;
  const char *path = options->debug.separate_path ? options->debug.separate_path
                     : is_output_thrown_away(options)
                         ? "/dev/null"
                         : text_format(env->arena, "%s.dbg", options->output.path);
  return (struct publication_request){path, "the debug file", .role = PUBLICATION_DEBUG_FILE};
}

// A directory passes for a stream, but no FILE would help: it is refused when the output is opened.
static bool is_output_a_stream(const struct env *env) {
  const char *path = env->options->output.path;
  struct stat status;
  return destination_is_stream(destination_find(env->arena, path, true)) &&
         !(stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

static void check_output_kind(const struct env *env, const struct layout *layout) {
  const struct options *options = env->options;
  if (layout_raw_format(layout))
    diag_error(env->diag, "a raw image cannot name a debug file; drop --separate-debug-file");
  else if (!options->debug.separate_path && !is_output_thrown_away(options) &&
           is_output_a_stream(env))
    diag_error(env->diag, "%s is not a regular file; pass --separate-debug-file=FILE",
               options->output.path);
}

static bool is_loaded_note(const struct elf_section *header) {
  return header->type == SHT_NOTE && (header->flags & SHF_ALLOC);
}

// The loaded notes keep their offsets, so that the program headers still lead to the build ID. They
// and the headers make the debug file's head.
static uint64_t find_head_size(struct elf_format format, const struct headers *output) {
  uint64_t size = elf_header_size(format) + output->segments.count * elf_segment_size(format);
  vec_each (section, &output->sections)
    if (is_loaded_note(&section->header))
      size = max_u64(size, section->header.offset + section->header.size);
  return size;
}

static struct elf_segment cut_to_head(struct elf_segment segment, uint64_t head_size) {
  bool has_contents = segment.type == PT_LOAD || segment.type == PT_PHDR ||
                      segment.type == PT_NOTE || segment.type == PT_GNU_PROPERTY;
  segment.file_size = has_contents && segment.offset < head_size
                          ? min_u64(segment.file_size, head_size - segment.offset)
                          : 0;
  // LLVM's tools refuse even an empty segment that starts beyond the end of the file.
  for (uint64_t step = max_u64(segment.alignment, 1); segment.offset > head_size; step /= 2) {
    segment.offset %= step;
    segment.alignment = step;
  }
  return segment;
}

// The attributes tell a debugger which variant of the processor the program is for.
static bool is_copied_after_head(const struct placement *placement, uint32_t id) {
  return id == placement->output_ids[SYNTHETIC_ATTRIBUTES] ||
         (id == placement->output_ids[SYNTHETIC_BUILD_ID] &&
          placement->outputs[id].type == SHT_NOTE);
}

static void add_output_sections(const struct placement *placement, const struct headers *output,
                                struct debug_file *file) {
  struct headers *headers = &file->headers;
  vec_each (id, &placement->file_order) {
    if (placement->outputs[*id].is_separate)
      break;
    struct file_section section = output->sections.items[placement->outputs[*id].index];
    struct elf_section *header = &section.header;
    uint64_t from = header->offset;
    if (is_loaded_note(header)) {
      vec_push(&file->copies, (struct section_copy){from, file->offset + from, header->size});
    } else if (!(header->flags & SHF_ALLOC) && header->type != SHT_NOBITS &&
               is_copied_after_head(placement, *id)) {
      header->offset = align_up(headers->file_size, max_u64(header->alignment, 1));
      headers->file_size = header->offset + header->size;
      vec_push(&file->copies,
               (struct section_copy){from, file->offset + header->offset, header->size});
    } else {
      header->type = SHT_NOBITS;
      header->flags &= ~(uint64_t)SHF_COMPRESSED;
      header->offset = min_u64(from, headers->file_size);
    }
    vec_push(&headers->sections, section);
  }
}

struct debug_file debug_file_plan(const struct tables *tables, struct layout *layout,
                                  const struct early_sections *early,
                                  const struct headers *output) {
  const struct env *env = tables->env;
  const struct placement *placement = tables->image.placement;
  if (!env->options->debug.is_separate)
    return (struct debug_file){0};
  check_output_kind(env, layout);
  uint64_t head_size = find_head_size(env->target->format, output);
  struct debug_file file = {.offset = align_up(output->file_size, HUGE_PAGE_SIZE),
                            .headers = {.entry_addr = output->entry_addr, .file_size = head_size}};
  struct headers *headers = &file.headers;
  vec_each (segment, &output->segments)
    vec_push(&headers->segments, cut_to_head(*segment, head_size));
  vec_push(&headers->sections, (struct file_section){.name = ""});
  add_output_sections(placement, output, &file);
  headers->file_size =
      layout_place_separate(layout, early->stored, file.offset, headers->file_size);
  vec_each (id, &placement->file_order) {
    if (!placement->outputs[*id].is_separate)
      continue;
    vec_push(&headers->sections, headers_describe(tables, NULL, early, *id));
    vec_last(&headers->sections)->header.offset -= file.offset;
  }
  headers_plan_table(env, headers);
  unsigned limit_log2 = layout_file_size_limit_log2(env);
  if (headers->file_size >> limit_log2)
    diag_error(env->diag,
               "the debug file would pass the limit of 2^%u bytes; try --compress-debug-sections",
               limit_log2);
  return file;
}

uint64_t debug_file_find_copy(const struct debug_file *file, uint64_t offset) {
  vec_each (copy, &file->copies)
    if (offset - copy->from < copy->size)
      return copy->to + (offset - copy->from);
  return 0;
}

void debug_file_write(const struct tables *tables, const struct debug_file *file,
                      const struct headers *output, const struct output_buffer *buffer) {
  uint8_t *bytes = buffer->memory.bytes;
  output_buffer_clear(buffer, bytes + output->file_size, file->offset - output->file_size);
  vec_each (copy, &file->copies)
    memcpy(bytes + copy->to, bytes + copy->from, copy->size);
  headers_write(tables, &file->headers,
                &(struct output_buffer){.memory = {bytes + file->offset, file->headers.file_size},
                                        .is_zeroed = buffer->is_zeroed});
}
