// The loader runs the resolver of an exported IFUNC whenever it looks the symbol up, which may be
// before the resolver can work. Where that is foreseen, the export is a plain function instead: a
// PLT entry, whose slot is filled last of all that the output needs.
#include "sections/scanner.h"

static bool is_exported_ifunc(const void *context, uint32_t id) {
  const struct scanner *scanner = context;
  const struct symbol *symbol = &scanner->symbols->items[id];
  return symbol->type == STT_GNU_IFUNC && (symbol->flags & SYMBOL_IS_EXPORTED) &&
         symbol->kind == SYMBOL_IN_SECTION && scanner->extents->is_live[symbol->section_id];
}

// A resolver without a size may take up the rest of its section.
static bool resolver_calls_through_plt(const struct scanner *scanner, uint32_t id) {
  const struct symbol *symbol = &scanner->symbols->items[id];
  const struct section *section = &scanner->sections->items[symbol->section_id];
  const uint8_t *actions = scanner->result->actions[symbol->section_id];
  uint64_t size = symbol_size(scanner->symbols, id);
  for (uint32_t i = 0; actions && i < section->reloc_count; i++) {
    uint64_t offset = section->relocs[i].offset;
    if ((actions[i] == ACTION_PLT || actions[i] == ACTION_PLT_SLOT) && offset >= symbol->value &&
        (!size || offset - symbol->value < size))
      return true;
  }
  return false;
}

// The symbol itself stays interposable, so the entry belongs to a local twin.
static void add_stand_ins(const struct scanner *scanner, const id_vec *ids) {
  const struct env *env = scanner->env;
  struct symbol_table *symbols = scanner->symbols;
  struct scan *result = scanner->result;
  uint32_t old_count = symbols->count;
  result->export_stand_ins = arena_array(env->arena, uint32_t, old_count);
  vec_each (id, ids) {
    struct symbol twin = symbols->items[*id];
    twin.flags = SYMBOL_IS_FILE_LOCAL;
    twin.binding = STB_LOCAL;
    result->export_stand_ins[*id] =
        symbol_add_private(env, symbols, symbol_name(symbols, *id), twin);
  }
  scanner_cover_new_symbols(scanner, old_count);
  vec_each (id, ids)
    result->needs[result->export_stand_ins[*id]] = NEED_PLT;
}

void scanner_plan_exported_ifuncs(const struct scanner *scanner) {
  if (!scanner->referents.has_exported_ifuncs || !scanner->env->target->dynamic.irelative)
    return;
  id_vec ids = symbol_select(scanner->env, scanner->symbols, is_exported_ifunc, scanner);
  id_vec too_early = {0};
  vec_each (id, &ids) {
    uint16_t flags = scanner->symbols->items[*id].flags, *needs = &scanner->result->needs[*id];
    // Libraries are relocated before the program, and a library's addresses before its PLT.
    if (!scanner->traits.is_shared && (flags & SYMBOL_IN_LIBRARY))
      *needs |= NEED_PLT | NEED_CANONICAL_PLT;
    else if ((flags & SYMBOL_IS_PREEMPTIBLE) && (*needs & (NEED_GOT | NEED_DYNAMIC_SYMBOL)) &&
             resolver_calls_through_plt(scanner, *id))
      vec_push(&too_early, *id);
  }
  if (too_early.count)
    add_stand_ins(scanner, &too_early);
  vec_free(&too_early);
  vec_free(&ids);
}
