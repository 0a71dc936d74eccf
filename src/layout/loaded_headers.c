// Whether the ELF header and the program headers are loaded, and where. A program under an
// operating system finds its TLS image, its unwind table and its base address through them. In
// firmware they would be flashed over whatever lies below the image, such as a boot loader. So they
// are loaded where the script leaves room for them, and elsewhere only if the program reads them.
#include "layout/state.h"

// The start-up code of glibc and musl, of bionic and of uClibc walks the program headers.
static bool has_hosted_start_up(const struct layout *layout) {
  static const char *const names[] = {"__libc_start_main", "__libc_init", "__uClibc_main"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    uint32_t id = symbol_find(layout->symbols, str_from(names[i]));
    if (id && (layout->symbols->items[id].flags & SYMBOL_IN_OBJECT))
      return true;
  }
  return false;
}

// The linker's __ehdr_start; NULL if nothing refers to it, or the script defines it.
static const struct symbol *header_symbol(const struct layout *layout) {
  const struct plan_symbol *own = plan_find_symbol(layout->plan, "__ehdr_start");
  return own && own->role == ROLE_FILE_HEADER ? &layout->symbols->items[own->symbol_id] : NULL;
}

static bool needs_header_symbol(const struct layout *layout) {
  return header_symbol(layout) && (header_symbol(layout)->flags & SYMBOL_IS_WANTED);
}

enum header_use layout_find_header_use(const struct layout *layout) {
  if (layout->plan->raw_format)
    return HEADERS_UNUSED;
  if (needs_header_symbol(layout))
    return HEADERS_READ;
  if (has_hosted_start_up(layout))
    return layout->plan->reads_header_size || layout_interpreter_id(layout) ? HEADERS_READ
                                                                            : HEADERS_LIKELY_READ;
  // A script that lists its memories is firmware's, which may be position-independent or have TLS.
  if (layout->plan->commands->regions.count ||
      layout->env->options->layout.paging != PAGING_ON_DEMAND)
    return HEADERS_UNUSED;
  if (layout_interpreter_id(layout))
    return HEADERS_READ;
  if (options_is_shared(layout->env->options))
    return HEADERS_LIKELY_READ;
  return layout_is_dynamic(layout) || layout->first_tls_id || header_symbol(layout) ||
                 layout->placement.output_ids[SYNTHETIC_EH_FRAME_HDR]
             ? HEADERS_MAYBE_READ
             : HEADERS_UNUSED;
}

static uint64_t header_size(const struct layout *layout) {
  return layout_header_size(layout, layout->reserved_segment_count);
}

// Finds BASE in ". = BASE + SIZEOF_HEADERS", if the section is placed from there on.
static bool find_stated_base(const struct layout *layout, uint32_t first_id, uint64_t *base) {
  if (layout_planned(layout, first_id)->address || layout->states[first_id].region_id)
    return false;
  vec_each (item, &layout->states[0].steps) {
    if (item->step.kind == STATEMENT_OUTPUT && item->step.id == first_id)
      break;
    if (item->step.kind != STATEMENT_ASSIGNMENT || item->step.statement->assignment.name ||
        !expr_contains(item->step.statement->assignment.value, EXPR_SIZEOF_HEADERS, NULL))
      continue;
    *base = item->value - header_size(layout);
    // No system maps the page at 0, so a script that starts there may not mean that for a base.
    return item->value >= header_size(layout) &&
           item->value <= layout_output(layout, first_id)->addr &&
           (*base || layout->plan->default_script || options_is_pic(layout->env->options));
  }
  return false;
}

// The alignment of the headers' address: the largest page only if a loader is likely to map them.
static uint64_t header_alignment(const struct layout *layout) {
  const struct options *options = layout->env->options;
  if (layout->header_use >= HEADERS_LIKELY_READ)
    return layout->page_size;
  return options->layout.paging == PAGING_ON_DEMAND ? layout->least_page_size : 1;
}

struct loaded_headers layout_headers_before(const struct layout *layout, uint32_t first_id) {
  const struct output_section *first = layout_output(layout, first_id);
  uint64_t addr;
  if (!find_stated_base(layout, first_id, &addr))
    addr = first->addr - header_size(layout);
  addr = align_down(addr, header_alignment(layout));
  // A loader that picks the address aligns the first segment as strictly as any segment asks.
  vec_each (id, &layout->placement.file_order)
    if (options_is_pic(layout->env->options) && layout->header_use >= HEADERS_LIKELY_READ &&
        layout_is_loaded(layout, *id))
      addr = align_down(addr, layout_output(layout, *id)->alignment);
  return (struct loaded_headers){true, addr, addr + (first->load_addr - first->addr)};
}

static bool has_room(const struct layout *layout, uint32_t first_id,
                     struct loaded_headers headers) {
  const struct output_section *first = layout_output(layout, first_id);
  if (headers.addr > first->addr || headers.load_addr > first->load_addr)
    return false;
  // What lies below firmware's region is another program's.
  if (headers.addr < layout->regions[layout->states[first_id].region_id].placed.origin &&
      !has_hosted_start_up(layout))
    return false;
  vec_each (id, &layout->placement.file_order) {
    const struct output_section *output = layout_output(layout, *id);
    if ((output->flags & SHF_ALLOC) && output_memory_size(output) &&
        output->addr < headers.addr + header_size(layout) &&
        output->addr + output->size > headers.addr)
      return false;
  }
  return true;
}

// Whether the script seems to have left the space at `addr` for the headers.
static bool is_left_for_headers(const struct layout *layout, uint32_t first_id, uint64_t addr) {
  bool reads_size = layout->plan->reads_header_size;
  bool is_in_first_page = layout_output(layout, first_id)->addr - addr < header_alignment(layout);
  uint64_t base;
  if (find_stated_base(layout, first_id, &base))
    return true;
  if (layout->header_use != HEADERS_UNUSED)
    return reads_size || is_in_first_page;
  return reads_size && is_in_first_page && !layout_is_placed_by_option(layout, first_id);
}

struct loaded_headers layout_choose_headers(const struct layout *layout, uint32_t first_id) {
  struct loaded_headers headers = layout_headers_before(layout, first_id);
  bool may_load =
      layout->env->options->layout.paging == PAGING_ON_DEMAND && !layout->plan->raw_format;
  bool is_wanted = layout->header_use == HEADERS_READ ||
                   (may_load && is_left_for_headers(layout, first_id, headers.addr));
  return is_wanted && has_room(layout, first_id, headers) ? headers : (struct loaded_headers){0};
}

void layout_check_headers(const struct layout *layout) {
  if (layout->headers.is_present)
    return;
  const char *reader = needs_header_symbol(layout) ? "the program refers to __ehdr_start"
                       : layout_interpreter_id(layout) && has_hosted_start_up(layout)
                           ? "the dynamic loader reads the program headers"
                           : NULL;
  if (reader)
    diag_error(layout->env->diag, "%s, but the headers are not loaded; %s", reader,
               layout->plan->raw_format ? "a raw image has none"
               : layout->plan->commands->segments.count
                   ? "add FILEHDR PHDRS to the first PT_LOAD of the PHDRS command"
                   : "leave SIZEOF_HEADERS bytes before the first section");
}
