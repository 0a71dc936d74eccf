#include "report/listing.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "model/gnu_table.h"

// Tasks run in batches, so that a large map is never all in memory.
enum { TASKS_PER_BATCH = 128 };

void listing_column(FILE *stream, const char *text, size_t used, size_t width) {
  diag_print_escaped(stream, text);
  used += strlen(text);
  if (used + 1 < width)
    fprintf(stream, "%*s", (int)(width - used), "");
  else
    fprintf(stream, "\n%*s", (int)width, "");
}

int listing_addr_width(const struct listing *listing) {
  return 2 + 2 * (int)elf_word_size(listing->env->target->format);
}

void listing_addr(const struct listing *listing, uint64_t addr) {
  fprintf(listing->stream, "0x%0*" PRIx64, listing_addr_width(listing) - 2,
          listing->env->target->format.is_64_bit ? addr : (uint32_t)addr);
}

void listing_size(const struct listing *listing, uint64_t size) {
  if (size)
    fprintf(listing->stream, " %#10" PRIx64, size);
  else
    fprintf(listing->stream, " %10s", "0x0");
}

void listing_extent(const struct listing *listing, uint64_t addr, uint64_t size) {
  listing_addr(listing, addr);
  listing_size(listing, size);
}

uint64_t listing_without_mode(const struct listing *listing, uint8_t type, uint64_t value) {
  bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
  return is_function ? value & ~(uint64_t)listing->env->target->entry_mode_bit : value;
}

id_vec listing_select(const struct listing *listing, bool (*is_wanted)(const void *, uint32_t),
                      const void *context) {
  const struct symbol_table *symbols = listing->image->symbols;
  if (!listing->env->options->policy.makes_gnu_image)
    return symbol_select(listing->env, symbols, is_wanted, context);
  id_vec ids = gnu_table_order_symbols(symbols);
  size_t count = 0;
  vec_each (id, &ids)
    if (is_wanted(context, *id))
      ids.items[count++] = *id;
  ids.count = count;
  return ids;
}

void listing_indent(const struct listing *listing) {
  fprintf(listing->stream, "%*s", LISTING_NAME_WIDTH, "");
}

const char *listing_file_name(const struct input_file *file) {
  bool is_thin_member =
      file->archive_path && file->container && file->data == file->container->data;
  return is_thin_member ? file->container->path : file->name;
}

void listing_section(const struct listing *listing, const char *name, uint64_t addr, uint64_t size,
                     const char *file_name) {
  fputc(' ', listing->stream);
  listing_column(listing->stream, name, 1, LISTING_NAME_WIDTH);
  listing_extent(listing, addr, size);
  fputc(' ', listing->stream);
  listing_line(listing->stream, file_name);
}

void listing_line(FILE *stream, const char *text) {
  diag_print_escaped(stream, text);
  fputc('\n', stream);
}

void listing_script_line(FILE *stream, struct str text) {
  bool follows_space = false;
  for (size_t i = 0; i < text.size; i++) {
    bool is_space = text.data[i] == ' ' || iscntrl((unsigned char)text.data[i]);
    if (follows_space && !is_space)
      fputc(' ', stream);
    if (!is_space)
      fputc(text.data[i], stream);
    follows_space = is_space;
  }
  fputc('\n', stream);
}

void listing_assignment(FILE *stream, const struct assignment *assignment) {
  if (assignment->is_provided)
    fputs("PROVIDE (", stream);
  diag_print_escaped(stream, assignment->name ? assignment->name : ".");
  fputs(" = ", stream);
  expr_print(stream, assignment->value);
  fputs(assignment->is_provided ? ")\n" : "\n", stream);
}

struct batch {
  const struct listing *listing;
  listing_printer *print;
  const void *context;
  size_t first, items_per_task;
  char *texts[TASKS_PER_BATCH];
  size_t sizes[TASKS_PER_BATCH];
};

static void print_range(void *context, size_t begin, size_t end, unsigned worker UNUSED) {
  struct batch *batch = context;
  size_t task = begin / batch->items_per_task;
  struct listing own = *batch->listing;
  own.stream = open_memstream(&batch->texts[task], &batch->sizes[task]);
  for (size_t i = begin; own.stream && i < end; i++)
    batch->print(&own, batch->context, batch->first + i);
  if (!own.stream || fclose(own.stream) != 0)
    diag_error(own.env->diag, "out of memory for a report");
}

void listing_each(const struct listing *listing, size_t count, size_t items_per_task,
                  listing_printer *print, const void *context) {
  if (count <= items_per_task) {
    for (size_t i = 0; i < count; i++)
      print(listing, context, i);
    return;
  }
  size_t batch_size = TASKS_PER_BATCH * items_per_task;
  for (size_t first = 0; first < count; first += batch_size) {
    struct batch batch = {listing, print, context, first, items_per_task, {0}, {0}};
    pool_for_ranges(listing->env->pool, min_u64(batch_size, count - first), items_per_task,
                    print_range, &batch);
    for (size_t task = 0; task < TASKS_PER_BATCH && batch.texts[task]; task++) {
      fwrite(batch.texts[task], 1, batch.sizes[task], listing->stream);
      free(batch.texts[task]);
    }
  }
}
