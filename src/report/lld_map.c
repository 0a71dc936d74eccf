// -Map in lld's form: one table, with a row for each output section, input section, symbol and
// statement of the user's scripts. How far a row's name is indented tells which it is.
#include <inttypes.h>

#include "report/listing.h"

enum { MEMBERS_PER_TASK = 512, INDENT_WIDTH = 8 };

enum depth { DEPTH_OUTPUT, DEPTH_INPUT, DEPTH_SYMBOL };

struct row {
  uint64_t addr, size, alignment;
  enum depth depth;
};

struct listed_symbol {
  struct str name;
  uint64_t addr;
  uint64_t value, size; // As in .symtab, where a thread-local variable has its offset.
  uint32_t section_id;  // The chunk that holds it, which ICF or merging may have chosen.
};

typedef VEC(struct listed_symbol) listed_symbol_vec;

struct lister {
  const struct image *image;
  listed_symbol_vec *file_symbols; // By file id, until they are joined in `symbols`.
  listed_symbol_vec symbols;
  keyed_id_vec order;      // Indices into `symbols`, by section id, which is the key, and address.
  uint32_t *first_symbols; // By section id: an index into `order`.
  const struct output_section *output; // The latest; NULL before the first.
  const struct placed_step *rule;
};

// ---- Symbols ----

static void add_symbol(const struct image *image, const struct symbol *symbol,
                       const struct elf_symbol *record, struct str name, listed_symbol_vec *list) {
  if (symbol->kind != SYMBOL_IN_SECTION || !name.size || !image_holds(image, symbol))
    return;
  struct symbol shown = image_shown_symbol(image, symbol);
  const struct offset_map *map = image->chunks->maps[shown.section_id];
  uint32_t id = map ? offset_map_find(map, shown.value).home->section_id : shown.section_id;
  struct elf_symbol entry = image_symbol_entry(image, symbol, record).record;
  vec_push(list, (struct listed_symbol){name, image_symbol_addr(image, &shown), entry.value,
                                        entry.size, chunks_live_id(image->chunks, id)});
}

static void list_file_symbols(void *context, size_t file_id, unsigned worker UNUSED) {
  const struct lister *lister = context;
  const struct image *image = lister->image;
  const struct input_file *file = image->sections->inputs.items[file_id];
  if (!image->sections->objects[file_id].ids)
    return;
  for (uint32_t index = 1; index < file->symbol_count; index++) {
    const struct elf_symbol *record = &file->symbols[index];
    struct symbol symbol = symbol_of_file(image->symbols, file_id, index);
    if (elf_symbol_type(record) != STT_SECTION && symbol.file_id == file_id &&
        symbol.index == index)
      add_symbol(image, &symbol, record, str_from(input_file_symbol_name(file, index)),
                 &lister->file_symbols[file_id]);
  }
}

// A copy of a library's variable, or a symbol such as _DYNAMIC.
static bool is_in_synthetic(const void *symbols, uint32_t id) {
  const struct symbol *symbol = &((const struct symbol_table *)symbols)->items[id];
  return symbol->kind == SYMBOL_IN_SECTION && symbol->section_id < SYNTHETIC_COUNT &&
         (symbol->flags & SYMBOL_IN_OBJECT);
}

static void list_own_symbols(const struct env *env, const struct tables *tables,
                             listed_symbol_vec *list) {
  const struct symbol_table *symbols = tables->image.symbols;
  id_vec ids = symbol_select(env, symbols, is_in_synthetic, symbols);
  vec_each (id, &ids)
    add_symbol(&tables->image, &symbols->items[*id], symbol_record(symbols, *id),
               symbol_name(symbols, *id), list);
  vec_free(&ids);
  vec_each (added, &tables->symtab.added)
    vec_push(list, (struct listed_symbol){str_from(added->name), added->addr, added->addr,
                                          added->size, added->section_id});
}

static void index_symbols(const struct env *env, const struct tables *tables,
                          struct lister *lister) {
  const struct section_table *sections = tables->image.sections;
  lister->file_symbols = arena_array(env->arena, listed_symbol_vec, sections->inputs.count);
  pool_for(env->pool, sections->inputs.count, list_file_symbols, lister);
  list_own_symbols(env, tables, &lister->symbols);
  for (uint32_t file_id = 0; file_id < sections->inputs.count; file_id++) {
    vec_append(&lister->symbols, &lister->file_symbols[file_id]);
    vec_free(&lister->file_symbols[file_id]);
  }
  for (uint32_t i = 0; i < lister->symbols.count; i++)
    vec_push(&lister->order, (struct keyed_id){lister->symbols.items[i].addr, i});
  sort_in_parallel(env->pool, lister->order.items, lister->order.count);
  vec_each (item, &lister->order)
    item->key = lister->symbols.items[item->id].section_id;
  sort_in_parallel(env->pool, lister->order.items, lister->order.count);
  lister->first_symbols = arena_array(env->arena, uint32_t, sections->count);
  for (size_t i = lister->order.count; i-- > 0;)
    lister->first_symbols[lister->order.items[i].key] = i;
}

// ---- Rows ----

static int addr_width(const struct listing *listing) {
  return listing_addr_width(listing) - (int)strlen("0x");
}

// All but the name.
static void begin_row(const struct listing *listing, const struct lister *lister, struct row row) {
  const struct output_section *output = lister->output;
  uint64_t mask = listing->env->target->format.is_64_bit ? UINT64_MAX : UINT32_MAX;
  uint64_t load_addr = output ? output->load_addr + (row.addr - output->addr) : 0;
  int width = addr_width(listing);
  fprintf(listing->stream, "%*" PRIx64 " %*" PRIx64 " %8" PRIx64 " %5" PRIu64 " %*s", width,
          row.addr & mask, width, load_addr & mask, row.size & mask, row.alignment,
          (int)row.depth * INDENT_WIDTH, "");
}

// Prints a chunk's symbols from `*next` on, up to the address `last_addr`.
static void print_symbols(const struct listing *listing, const struct lister *lister, uint32_t id,
                          uint64_t last_addr, size_t *next) {
  for (; *next < lister->order.count && lister->order.items[*next].key == id; ++*next) {
    const struct listed_symbol *symbol = &lister->symbols.items[lister->order.items[*next].id];
    if (symbol->addr > last_addr)
      return;
    begin_row(listing, lister, (struct row){symbol->value, symbol->size, 1, DEPTH_SYMBOL});
    listing_line(listing->stream, symbol_describe_name(listing->env, symbol->name));
  }
}

static void print_island(const struct listing *listing, const struct lister *lister, uint64_t addr,
                         uint64_t size) {
  begin_row(listing, lister, (struct row){addr, size, 1, DEPTH_INPUT});
  fputs("<internal>:(.text.thunk)\n", listing->stream);
}

static void print_member(const struct listing *listing, const void *context, size_t index) {
  const struct lister *lister = context;
  const struct image *image = listing->image;
  uint32_t id = lister->rule->members[index];
  const struct section *section = &image->sections->items[id];
  uint64_t addr = image_addr(image, id), size = image->chunks->sizes[id];
  uint32_t head_size = chunks_head_size(image->chunks, id);
  uint32_t tail_size = chunks_tail_size(image->chunks, id);
  size_t next = lister->first_symbols[id];
  if (chunks_is_emptied(image->chunks, id))
    return;
  if (head_size) {
    print_island(listing, lister, addr - head_size, head_size);
    print_symbols(listing, lister, id, addr - 1, &next);
  }
  begin_row(listing, lister,
            (struct row){addr, size, UINT64_C(1) << image->chunks->align_log2[id], DEPTH_INPUT});
  diag_print_escaped(listing->stream,
                     section->file_id ? section_file(image->sections, id)->name : "<internal>");
  fputs(":(", listing->stream);
  diag_print_escaped(listing->stream, section->name);
  fputs(")\n", listing->stream);
  if (tail_size) {
    print_symbols(listing, lister, id, addr + size - 1, &next);
    print_island(listing, lister, addr + size, tail_size);
  }
  print_symbols(listing, lister, id, UINT64_MAX, &next);
}

// lld's default layout is no script, so the statements of skald's have no rows.
static bool is_listed_statement(const struct plan *plan, const struct placed_step *item) {
  return (item->step.kind == STATEMENT_ASSIGNMENT || item->step.kind == STATEMENT_DATA) &&
         !item->is_idle && !plan_is_in_default_script(plan, item->step.statement->place);
}

static void print_statement(const struct listing *listing, const struct lister *lister,
                            const struct placed_step *item, enum depth depth) {
  const struct statement *statement = item->step.statement;
  begin_row(listing, lister, (struct row){item->addr, item->size, 1, depth});
  if (statement->text.size)
    listing_script_line(listing->stream, statement->text);
  else
    listing_assignment(listing->stream, &statement->assignment);
}

static void print_output(const struct listing *listing, struct lister *lister, uint32_t id,
                         struct placed_steps steps) {
  const struct plan *plan = listing->image->matches->plan;
  const struct output_section *output = &listing->image->placement->outputs[id];
  bool is_listed = output->index;
  vec_each (item, &steps)
    is_listed |= is_listed_statement(plan, item);
  if (!is_listed || plan->outputs.items[id].is_disabled)
    return;
  lister->output = output;
  begin_row(listing, lister,
            (struct row){output->addr, output->size, max_u64(output->alignment, 1), DEPTH_OUTPUT});
  listing_line(listing->stream, output->name);
  vec_each (item, &steps) {
    if (item->step.kind == STATEMENT_INPUT) {
      lister->rule = item;
      listing_each(listing, item->member_count, MEMBERS_PER_TASK, print_member, lister);
    } else if (is_listed_statement(plan, item)) {
      print_statement(listing, lister, item, DEPTH_INPUT);
    }
  }
}

void list_as_lld(const struct listing *listing, const struct tables *tables,
                 const struct layout *layout) {
  struct lister lister = {.image = listing->image};
  index_symbols(listing->env, tables, &lister);
  fprintf(listing->stream, "%*s %*s     Size Align Out     In      Symbol\n", addr_width(listing),
          "VMA", addr_width(listing), "LMA");
  struct placed_steps steps = layout_steps(layout, 0);
  vec_each (item, &steps) {
    if (item->step.kind == STATEMENT_OUTPUT)
      print_output(listing, &lister, item->step.id, layout_steps(layout, item->step.id));
    else if (is_listed_statement(listing->image->matches->plan, item))
      print_statement(listing, &lister, item, DEPTH_OUTPUT);
  }
  vec_free(&lister.symbols);
  vec_free(&lister.order);
}
