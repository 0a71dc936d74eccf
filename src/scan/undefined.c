// The messages for undefined symbols: one for each, with its first few references.
#include "explain/causes.h"
#include "explain/describe.h"
#include "scan/scanner.h"

enum { REFERENCES_SHOWN = 3 };

struct undefined {
  const struct env *env;
  const struct symbol_table *symbols;
  struct causes *causes;
  uint32_t symbol_id;
  struct reloc_site sites[REFERENCES_SHOWN];
  size_t site_count; // Those that are not shown too.
};

static const char *explain(const struct undefined *undefined) {
  const struct env *env = undefined->env;
  const struct symbol_table *symbols = undefined->symbols;
  const struct symbol *symbol = &symbols->items[undefined->symbol_id];
  const struct input_file *file = symbols->sections->inputs.items[symbol->file_id];
  if (file->kind == FILE_SHARED && file->symbols[symbol->index].section_index != SHN_UNDEF)
    return text_format(env->arena,
                       "\n  %s defines it, but a hidden or protected reference cannot bind to a "
                       "shared library; give it default visibility",
                       file->name);
  const char *discard = file->kind == FILE_OBJECT
                            ? describe_discard(env, symbols, symbol->file_id, symbol->index)
                            : "";
  return *discard ? discard
                  : causes_explain(undefined->causes, symbol_name(symbols, undefined->symbol_id),
                                   "add the object or library that defines it");
}

static const char *elaborate(const void *context, const char *summary UNUSED) {
  const struct undefined *undefined = context;
  const struct env *env = undefined->env;
  const struct section_table *sections = undefined->symbols->sections;
  const char *text = symbol_describe(env, undefined->symbols, undefined->symbol_id);
  for (size_t i = 0; i < min_u64(undefined->site_count, REFERENCES_SHOWN); i++) {
    struct reloc_site site = undefined->sites[i];
    uint64_t offset = reloc_at(sections, site)->offset;
    text = text_format(env->arena, "%s\n  referenced by %s", text,
                       describe_reference(env, sections, site.section_id, offset));
  }
  if (undefined->site_count > REFERENCES_SHOWN)
    text = text_format(env->arena, "%s\n  and by %zu more", text,
                       undefined->site_count - REFERENCES_SHOWN);
  return text_format(env->arena, "undefined symbol: %s%s", text, explain(undefined));
}

static void report(const struct undefined *undefined) {
  const struct env *env = undefined->env;
  bool is_error = undefined->symbols->items[undefined->symbol_id].visibility != STV_DEFAULT ||
                  env->options->symbols.in_objects == REPORT_ERROR;
  struct str name = symbol_name(undefined->symbols, undefined->symbol_id);
  causes_add(undefined->causes, name);
  diag_report(env->diag, is_error,
              (struct diag_details){elaborate, undefined, sizeof *undefined, true}, "%.*s",
              STR_ARGS(name));
}

void scanner_report_undefined(const struct scanner *scanner) {
  VEC(struct reloc_site) sites = {0};
  keyed_id_vec order = {0};
  for (unsigned worker = 0; worker < pool_size(scanner->env->pool); worker++) {
    vec_each (site, &scanner->findings[worker].undefined) {
      vec_push(&order, (struct keyed_id){(uint64_t)site->section_id << 32 | site->reloc_number,
                                         (uint32_t)sites.count});
      vec_push(&sites, *site);
    }
    vec_free(&scanner->findings[worker].undefined);
  }
  sort_by_key(order.items, order.count);
  vec_each (item, &order)
    item->key = symbol_order_key(
        &scanner->symbols->items[scanner_symbol_at(scanner, sites.items[item->id])]);
  sort_by_key(order.items, order.count);

  struct undefined undefined = {.env = scanner->env,
                                .symbols = scanner->symbols,
                                .causes = causes_create(scanner->env, scanner->symbols)};
  vec_each (item, &order) {
    if (undefined.site_count < REFERENCES_SHOWN)
      undefined.sites[undefined.site_count] = sites.items[item->id];
    undefined.site_count++;
    if (item == vec_last(&order) || item[1].key != item->key) {
      undefined.symbol_id = scanner_symbol_at(scanner, sites.items[item->id]);
      report(&undefined);
      undefined.site_count = 0;
    }
  }
  vec_free(&sites);
  vec_free(&order);
}
