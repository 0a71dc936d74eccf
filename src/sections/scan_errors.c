// The messages for references that cannot be linked.
#include "options/options.h"
#include "sections/describe.h"
#include "sections/scanner.h"
#include "symbols/comdat.h"
#include "target/target.h"

enum { REFERENCES_SHOWN = 3 };

static const char *explain(const struct scanner *scanner, enum reloc_action error) {
  bool is_shared = scanner->traits.is_shared;
  switch (error) {
  case ACTION_ERROR_NEEDS_PIC:
    return is_shared
               ? "cannot be used in a shared library; recompile with -fPIC"
               : "cannot be used in a PIE; recompile with -fPIC or -fPIE, or link with -no-pie";
  case ACTION_ERROR_TEXT_RELOC:
    return "needs a text relocation in a read-only section; recompile with -fPIC, or pass -z "
           "notext";
  case ACTION_ERROR_ABSOLUTE:
    return "is relative, but the symbol is absolute and the output may be loaded anywhere; reach "
           "it "
           "through the GOT (recompile with -fPIC, without hidden visibility)";
  case ACTION_ERROR_NO_COPY:
    return scanner->env->options->allows_copy_relocs
               ? "needs a copy relocation, but its library would go on using the protected "
                 "original; recompile with -fPIC"
               : "needs a copy relocation, which -z nocopyreloc forbids; recompile with -fPIC";
  case ACTION_ERROR_TLS_MISMATCH:
    return "mixes thread-local (TLS) and ordinary access; declare it the same way in every file";
  case ACTION_ERROR_LOCAL_EXEC:
    return is_shared ? "is local-exec TLS, which a shared library cannot use; recompile with -fPIC"
                     : "is local-exec TLS, but a shared library defines it; recompile with -fPIC";
  case ACTION_ERROR_TARGET:
    return scanner->env->target->refusal;
  case ACTION_ERROR_DISCARDED:
    return "refers to a discarded section";
  case ACTION_ERROR_SLOT_ADDEND:
    return "asks for a GOT slot with an addend, which is not supported; add the offset after "
           "loading the slot";
  default:
    return "is not on the instructions that the ABI requires; check the assembly";
  }
}

// Says why a file's own definition is gone, and whose copy of the group was kept instead.
static const char *explain_discard(const struct scanner *scanner, uint32_t file_id,
                                   uint32_t symbol_index) {
  const struct env *env = scanner->env;
  struct input_files inputs = scanner->sections->inputs;
  const struct input_file *file = inputs.items[file_id];
  uint32_t section_index = input_file_symbol_section(file, symbol_index);
  if (!section_index || section_index >= file->section_count)
    return "";
  const char *name = input_file_section_name(file, section_index);
  if (scanner->sections->files[file_id].ids[section_index])
    return text_format(env->arena, "\n  the script discards %s of %s; keep it", name, file->name);
  uint32_t owner_id = comdat_find_owner(scanner->symbols->names, file, section_index);
  if (!owner_id)
    return text_format(env->arena, "\n  %s of %s is never linked", name, file->name);
  return text_format(env->arena,
                     "\n  %s defines it in the discarded section %s; the copy of that group in %s "
                     "was kept and differs, so rebuild both from one source",
                     file->name, name, inputs.items[owner_id]->name);
}

static void report_at(const struct scanner *scanner, struct reloc_site site, const char *problem,
                      const char *note) {
  const struct env *env = scanner->env;
  const struct section *section = &scanner->sections->items[site.section_id];
  const struct elf_reloc *reloc = &section->relocs[site.reloc_number];
  diag_error(env->diag, "%s: relocation %s against %s %s%s",
             section_describe_place(env, scanner->sections, site.section_id, reloc->offset),
             env->target->reloc_types[reloc->type].name,
             describe_reloc_symbol(env, scanner->symbols, section->file_id, reloc->symbol_index),
             problem, note);
}

void scanner_report_missing_means(const struct scanner *scanner, struct reloc_site site,
                                  const char *means) {
  const struct env *env = scanner->env;
  report_at(scanner, site,
            text_format(env->arena, "cannot be linked, for %s lacks ", env->target->name), means);
}

void scanner_report_reloc(const struct scanner *scanner, struct reloc_site site,
                          enum reloc_action error) {
  const struct env *env = scanner->env;
  const struct section *section = &scanner->sections->items[site.section_id];
  const struct elf_reloc *reloc = &section->relocs[site.reloc_number];
  const char *note = "";
  if (error == ACTION_ERROR_DISCARDED || error == ACTION_ERROR_TLS_MISMATCH ||
      error == ACTION_ERROR_NO_COPY) {
    uint32_t id =
        scan_symbol_id(scanner->result, scanner->symbols, section->file_id, reloc->symbol_index);
    uint32_t file_id = id ? scanner->symbols->items[id].file_id : section->file_id;
    uint32_t index = id ? scanner->symbols->items[id].index : reloc->symbol_index;
    note = error == ACTION_ERROR_DISCARDED && file_id
               ? explain_discard(scanner, file_id, index)
               : text_format(env->arena, "\n  defined in %s",
                             scanner->sections->inputs.items[file_id]->name);
  }
  report_at(scanner, site, explain(scanner, error), note);
}

static uint32_t symbol_at(const struct scanner *scanner, struct reloc_site site) {
  const struct section *section = &scanner->sections->items[site.section_id];
  return scan_symbol_id(scanner->result, scanner->symbols, section->file_id,
                        section->relocs[site.reloc_number].symbol_index);
}

static const char *remedy_for_undefined(const struct scanner *scanner,
                                        const struct symbol *symbol) {
  const struct input_file *file = scanner->sections->inputs.items[symbol->file_id];
  if (file->kind == FILE_SHARED && file->symbols[symbol->index].section_index != SHN_UNDEF)
    return text_format(scanner->env->arena,
                       "\n  %s defines it, but a hidden or protected reference cannot bind to a "
                       "shared library; give it default visibility",
                       file->name);
  const char *discard =
      file->kind == FILE_OBJECT ? explain_discard(scanner, symbol->file_id, symbol->index) : "";
  return *discard ? discard : "\n  add the object or library that defines it";
}

// `order` holds the numbers in `sites` of all the references to one symbol.
static void report_undefined(const struct scanner *scanner, const struct reloc_site *sites,
                             const struct keyed_id *order, size_t count, bool is_brief) {
  const struct env *env = scanner->env;
  uint32_t id = symbol_at(scanner, sites[order->id]);
  const struct symbol *symbol = &scanner->symbols->items[id];
  const char *references = "";
  for (size_t i = 0; i < min_u64(count, REFERENCES_SHOWN); i++) {
    struct reloc_site site = sites[order[i].id];
    uint64_t offset = scanner->sections->items[site.section_id].relocs[site.reloc_number].offset;
    references = text_format(
        env->arena, "%s\n  referenced by %s", references,
        is_brief ? section_describe_place(env, scanner->sections, site.section_id, offset)
                 : describe_reference(env, scanner->symbols, site.section_id, offset));
  }
  if (count > REFERENCES_SHOWN)
    references =
        text_format(env->arena, "%s\n  and %zu more times", references, count - REFERENCES_SHOWN);
  bool is_restricted = symbol->visibility != STV_DEFAULT;
  (is_restricted || env->options->undefined_in_objects == REPORT_ERROR ? diag_error : diag_warning)(
      env->diag, "undefined symbol: %s%s%s", symbol_describe(env, scanner->symbols, id), references,
      is_brief ? "" : remedy_for_undefined(scanner, symbol));
}

// One message a symbol, in the order of their first mentions.
static void report_all_undefined(const struct scanner *scanner) {
  // Naming the function searches a symbol table, which must not be done for each of a million.
  enum { FULL_REPORT_LIMIT = 100 };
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
    item->key =
        symbol_order_key(&scanner->symbols->items[symbol_at(scanner, sites.items[item->id])]);
  sort_by_key(order.items, order.count);

  size_t report_count = 0;
  for (size_t begin = 0, end = 0; begin < order.count; begin = end) {
    while (end < order.count && order.items[end].key == order.items[begin].key)
      end++;
    report_undefined(scanner, sites.items, order.items + begin, end - begin,
                     report_count++ >= FULL_REPORT_LIMIT);
  }
  vec_free(&sites);
  vec_free(&order);
}

void scanner_report_findings(const struct scanner *scanner) {
  const struct env *env = scanner->env;
  report_all_undefined(scanner);

  uint64_t first = 0;
  for (unsigned worker = 0; worker < pool_size(env->pool); worker++)
    first = max_u64(first, scanner->findings[worker].first_text_reloc);
  scanner->result->has_text_relocs = first != 0;
  if (!first || (env->options->text_relocs == CHOICE_YES && !env->options->warns_of_text_relocs))
    return;
  uint32_t section_id = (uint32_t)(~first >> 32);
  const struct section *section = &scanner->sections->items[section_id];
  const struct elf_reloc *reloc = &section->relocs[(uint32_t)~first];
  diag_warning(env->diag,
               "%s: relocation %s against %s is a text relocation, in a read-only section; "
               "recompile with -fPIC%s",
               section_describe_place(env, scanner->sections, section_id, reloc->offset),
               env->target->reloc_types[reloc->type].name,
               describe_reloc_symbol(env, scanner->symbols, section->file_id, reloc->symbol_index),
               env->options->warns_of_text_relocs ? "" : ", or pass -z notext to accept it");
}
