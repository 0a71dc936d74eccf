#include "report/members.h"

#include <inttypes.h>

enum { MEMBERS_PER_TASK = 512 };

// ---- Symbols ----

// An alias that a script assigns has the line of its assignment instead.
static bool is_listed(const void *context, uint32_t id) {
  const struct image *image = context;
  const struct symbol *symbol = &image->symbols->items[id];
  if (symbol->kind != SYMBOL_IN_SECTION || (symbol->flags & SYMBOL_IS_FILE_LOCAL) ||
      !image_holds(image, symbol))
    return false;
  const struct plan *plan = image->matches->plan;
  const uint32_t *index = str_map_find(&plan->symbol_indices, symbol_name(image->symbols, id));
  return !index || plan->symbols.items[*index].symbol_id != id;
}

static struct symbol shown_symbol(const struct image *image, uint32_t id) {
  return image_shown_symbol(image, &image->symbols->items[id]);
}

static void index_globals(const struct listing *listing, struct section_symbols *index) {
  const struct image *image = listing->image;
  id_vec ids = listing_select(listing, is_listed, image);
  vec_each (id, &ids)
    vec_push(&index->globals, (struct keyed_id){shown_symbol(image, *id).value, *id});
  vec_free(&ids);
  sort_by_key(index->globals.items, index->globals.count);
  vec_each (item, &index->globals)
    item->key = chunks_live_id(image->chunks, shown_symbol(image, item->id).section_id);
  sort_by_key(index->globals.items, index->globals.count);
  index->first_globals = arena_array(listing->env->arena, uint32_t, image->sections->count);
  for (size_t i = index->globals.count; i-- > 0;)
    index->first_globals[index->globals.items[i].key] = i;
}

// The other symbols that the linker adds are mapping symbols, which have no size.
static void index_thunks(struct section_symbols *index) {
  for (uint32_t i = 0; i < index->added->count; i++)
    if (index->added->items[i].size)
      vec_push(&index->thunks, (struct keyed_id){index->added->items[i].addr, i});
  sort_by_key(index->thunks.items, index->thunks.count);
  vec_each (item, &index->thunks)
    item->key = index->added->items[item->id].section_id;
  sort_by_key(index->thunks.items, index->thunks.count);
}

struct section_symbols members_index_symbols(const struct listing *listing,
                                             const struct tables *tables) {
  struct section_symbols index = {.added = &tables->symtab.added};
  index_globals(listing, &index);
  index_thunks(&index);
  return index;
}

void members_free_symbols(struct section_symbols *symbols) {
  vec_free(&symbols->globals);
  vec_free(&symbols->thunks);
}

static void print_symbol(const struct listing *listing, uint64_t addr, const char *name) {
  listing_indent(listing);
  listing_addr(listing, addr);
  listing_indent(listing);
  listing_line(listing->stream, name);
}

static void print_globals(const struct listing *listing, const struct section_symbols *index,
                          uint32_t id) {
  const struct image *image = listing->image;
  for (size_t i = index->first_globals[id];
       i < index->globals.count && index->globals.items[i].key == id; i++) {
    uint32_t symbol_id = index->globals.items[i].id;
    struct symbol symbol = shown_symbol(image, symbol_id);
    uint64_t addr = image_symbol_addr(image, &symbol);
    print_symbol(listing, listing_without_mode(listing, symbol.type, addr),
                 symbol_describe(listing->env, image->symbols, symbol_id));
  }
}

// ---- Gaps ----

void members_print_pattern(FILE *stream, struct listed_fill fill) {
  if (fill.syntax && fill.syntax->value)
    fprintf(stream, "%08" PRIx32, fill.value);
  for (size_t i = 0; fill.syntax && i < fill.syntax->bytes.size; i++)
    fprintf(stream, "%02x", (uint8_t)fill.syntax->bytes.data[i]);
  fputc('\n', stream);
}

void members_print_gap(const struct listing *listing, struct listed_fill fill, uint64_t addr,
                       uint64_t size) {
  if (!size)
    return;
  listing_column(listing->stream, " *fill*", 0, LISTING_NAME_WIDTH);
  listing_extent(listing, addr, size);
  fputc(' ', listing->stream);
  members_print_pattern(listing->stream, fill);
}

// ---- Sections ----

struct gathering {
  const struct section_symbols *symbols;
  const struct placed_step *rule;
  struct listed_fill fill;
};

// Prints what lies from `start` to `end` beside the section `host_id`: a gap, and then any thunks.
// Map readers know the island by GNU ld's names.
static void print_beside(const struct listing *listing, const struct gathering *gathering,
                         uint32_t host_id, uint64_t start, uint64_t end) {
  const struct section_symbols *index = gathering->symbols;
  bool has_island = false;
  for (size_t i = sort_count_below(&index->thunks, host_id);
       i < index->thunks.count && index->thunks.items[i].key == host_id; i++) {
    const struct added_symbol *thunk = &index->added->items[index->thunks.items[i].id];
    uint64_t addr = listing_without_mode(listing, STT_FUNC, thunk->addr);
    if (addr < start || addr >= end)
      continue;
    if (!has_island) {
      const char *host_name = listing->image->sections->items[host_id].name;
      members_print_gap(listing, gathering->fill, start, addr - start);
      listing_section(listing, text_format(listing->env->arena, "%s.__stub", host_name), addr,
                      end - addr, "linker stubs");
    }
    has_island = true;
    print_symbol(listing, addr, symbol_describe_name(listing->env, str_from(thunk->name)));
  }
  if (!has_island)
    members_print_gap(listing, gathering->fill, start, end - start);
}

// Each common symbol is a section here, but GNU ld has one for all those of a file.
static bool continues_commons(const struct image *image, const struct placed_step *rule,
                              size_t index) {
  if (!index || index == rule->member_count)
    return false;
  const struct section *section = &image->sections->items[rule->members[index]];
  const struct section *previous = &image->sections->items[rule->members[index - 1]];
  return section->kind == SECTION_COMMON && previous->kind == SECTION_COMMON &&
         section->file_id == previous->file_id && text_equal(section->name, previous->name);
}

// Map readers expect an object on each line, and GNU ld gives its own sections to the first.
static const struct input_file *owner_of(const struct section_table *sections, uint32_t id) {
  uint32_t file_id = sections->items[id].file_id;
  for (uint32_t other = 1; !file_id && other < sections->inputs.count; other++)
    file_id = sections->objects[other].ids ? other : 0;
  return sections->inputs.items[file_id];
}

static void print_section(const struct listing *listing, const struct placed_step *rule,
                          size_t index) {
  const struct image *image = listing->image;
  uint32_t id = rule->members[index];
  const struct section *section = &image->sections->items[id];
  while (continues_commons(image, rule, index + 1))
    index++;
  uint64_t addr = image_addr(image, id);
  uint64_t size =
      image_addr(image, rule->members[index]) + image->chunks->sizes[rule->members[index]] - addr;
  // GNU ld shows the old size of a section whose strings or constants all have a copy elsewhere.
  // Where the image is the same as its, so are the totals that a size tool finds in the map.
  if (!size && image->chunks->owners[id] == OWNER_MERGE &&
      listing->env->options->policy.makes_gnu_image)
    size = section->size;
  if (id == SYNTHETIC_GATEWAYS)
    listing_section(listing, text_format(listing->env->arena, "%s.__stub", section->name), addr,
                    size, "linker stubs");
  else
    listing_section(listing, section->name, addr, size,
                    listing_file_name(owner_of(image->sections, id)));
  if (size != section->size && section->kind != SECTION_COMMON &&
      section->kind != SECTION_SYNTHETIC) {
    fprintf(listing->stream, "%*s", LISTING_NAME_WIDTH + listing_addr_width(listing), "");
    listing_size(listing, section->size);
    fputs(" (size before relaxing)\n", listing->stream);
  }
}

static void print_member(const struct listing *listing, const void *context, size_t index) {
  const struct gathering *gathering = context;
  const struct image *image = listing->image;
  const struct placed_step *rule = gathering->rule;
  uint32_t id = rule->members[index], previous_id = index ? rule->members[index - 1] : 0;
  uint64_t addr = image_addr(image, id);
  if (!continues_commons(image, rule, index)) {
    if (rule->size)
      print_beside(listing, gathering, id,
                   index ? image_addr(image, previous_id) + chunks_span(image->chunks, previous_id)
                         : rule->addr,
                   addr);
    print_section(listing, rule, index);
  }
  print_globals(listing, gathering->symbols, id);
  if (chunks_tail_size(image->chunks, id))
    print_beside(listing, gathering, id, addr + image->chunks->sizes[id],
                 addr + chunks_span(image->chunks, id));
}

void members_print(const struct listing *listing, const struct section_symbols *symbols,
                   const struct placed_step *rule, struct listed_fill fill) {
  listing_each(listing, rule->member_count, MEMBERS_PER_TASK, print_member,
               &(struct gathering){symbols, rule, fill});
}
