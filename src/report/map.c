// -Map, -M and --cref, in GNU ld's form, which size tools and some builds parse. lld_map.c has
// the other form.
#include <inttypes.h>
#include <sys/stat.h>

#include "base/trace.h"
#include "report/listing.h"
#include "report/report_file.h"
#include "report/reports.h"

enum { FILES_PER_TASK = 4 };

static bool is_common(const void *context, uint32_t id) {
  const struct symbol_table *symbols = context;
  const struct symbol *symbol = &symbols->items[id];
  return symbol->kind == SYMBOL_IN_SECTION &&
         symbols->sections->items[symbol->section_id].kind == SECTION_COMMON;
}

static void list_commons(const struct listing *listing) {
  const struct symbol_table *symbols = listing->image->symbols;
  id_vec ids = listing_select(listing, is_common, symbols);
  if (ids.count)
    fputs("\nAllocating common symbols\nCommon symbol       size              file\n\n",
          listing->stream);
  vec_each (id, &ids) {
    uint32_t section_id = symbols->items[*id].section_id;
    listing_column(listing->stream, symbol_describe(listing->env, symbols, *id), 0, 20);
    fprintf(listing->stream, "0x%-16" PRIx64, symbol_size(symbols, *id));
    listing_line(listing->stream, listing_file_name(section_file(symbols->sections, section_id)));
  }
  vec_free(&ids);
}

// A group's header, a losing COMDAT copy and an SHF_EXCLUDE section have no id. Neither have the
// tables of symbols and relocations, which the map does not list.
static bool is_discarded(const struct image *image, const struct elf_section *header, uint32_t id) {
  if (id)
    return !chunks_has(image->chunks, id) || !image->placement->output_ids[id];
  return header->type == SHT_GROUP ||
         ((header->flags & (SHF_GROUP | SHF_EXCLUDE)) && header->type != SHT_RELA &&
          header->type != SHT_REL && header->type != SHT_CREL);
}

static void list_discarded(const struct listing *listing, const void *context UNUSED,
                           size_t file_id) {
  const struct section_table *sections = listing->image->sections;
  const struct input_file *file = sections->inputs.items[file_id];
  const uint32_t *ids = sections->objects[file_id].ids;
  for (uint32_t index = 1; ids && index < file->section_count; index++)
    if (is_discarded(listing->image, &file->sections[index], ids[index]))
      listing_section(listing, input_file_section_name(file, index), 0, file->sections[index].size,
                      listing_file_name(file));
}

static void print_attributes(FILE *stream, const char *prefix, unsigned attributes) {
  static const struct {
    enum region_attribute attribute;
    char letter;
  } letters[] = {{REGION_ALLOCATED, 'a'},
                 {REGION_EXECUTABLE, 'x'},
                 {REGION_READ_ONLY, 'r'},
                 {REGION_WRITABLE, 'w'},
                 {REGION_INITIALIZED, 'l'}};
  if (attributes)
    fputs(prefix, stream);
  for (size_t i = 0; i < COUNT_OF(letters); i++)
    if (attributes & letters[i].attribute)
      fputc(letters[i].letter, stream);
}

static void list_region(const struct listing *listing, const struct memory_region *region,
                        const struct placed_region *placed) {
  FILE *stream = listing->stream;
  diag_print_escaped(stream, region->name);
  fprintf(stream, "%*s", (int)(17 - min_u64(strlen(region->name), 16)), "");
  listing_addr(listing, placed->origin);
  fprintf(stream, "%*s", 19 - listing_addr_width(listing), "");
  listing_addr(listing, placed->length);
  if (region->wanted_attributes || region->refused_attributes)
    fprintf(stream, "%*s", 19 - listing_addr_width(listing), "");
  print_attributes(stream, "", region->wanted_attributes);
  print_attributes(stream, "!", region->refused_attributes);
  fputc('\n', stream);
}

static void list_regions(const struct listing *listing, const struct layout *layout) {
  fputs("\nMemory Configuration\n\n"
        "Name             Origin             Length             Attributes\n",
        listing->stream);
  uint32_t id = 0;
  vec_each (region, &listing->image->matches->plan->commands->regions)
    list_region(listing, region, layout_region(layout, ++id));
  list_region(listing, &(struct memory_region){.name = "*default*"}, layout_region(layout, 0));
}

static void list_map(const struct listing *listing, const struct tables *tables,
                     const struct layout *layout, const gathered_file_vec *files) {
  FILE *stream = listing->stream;
  struct input_files inputs = listing->image->sections->inputs;
  list_extractions(listing);
  list_commons(listing);
  if (!listing->env->run->map_omits_discarded) {
    fputs("\nDiscarded input sections\n\n", stream);
    listing_each(listing, inputs.count, FILES_PER_TASK, list_discarded, NULL);
  }
  list_regions(listing, layout);
  fputs("\nLinker script and memory map\n\n", stream);
  list_layout(listing, tables, layout, files);
}

// A % stands for the output's path, and a directory gets a map that is named after the output.
static const char *expand_path(const struct env *env, const char *path) {
  const char *percent = strchr(path, '%'), *output_path = env->options->output.path;
  struct stat status;
  if (percent)
    return text_format(env->arena, "%.*s%s%s", (int)(percent - path), path, output_path,
                       percent[1] ? percent + 1 : ".map");
  if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
    return text_format(env->arena, "%s/%s.map", path, text_base_name(output_path));
  return path;
}

void map_write(const struct env *env, const struct tables *tables, const struct layout *layout,
               const gathered_file_vec *files) {
  if (!env->run->map_path && !env->run->cref)
    return;
  trace_phase(env->trace, "map");
  bool has_file = env->run->map_path && !text_equal(env->run->map_path, "-");
  struct report_file file =
      report_file_open(env, has_file ? expand_path(env, env->run->map_path) : "-", "the map");
  if (!file.stream)
    return;
  struct listing listing = {env, &tables->image, file.stream};
  if (env->run->map_path && env->options->policy.prints_lld_map)
    list_as_lld(&listing, tables, layout);
  else if (env->run->map_path)
    list_map(&listing, tables, layout, files);
  if (env->run->cref)
    list_cross_references(&listing);
  report_file_close(env, file);
}
