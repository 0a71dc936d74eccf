// Where garbage collection starts.
#include "scan/scanner.h"

enum { SYMBOLS_PER_TASK = 16384 };

static void point_bound_at(const struct scanner *scanner, const char *prefix, const char *name,
                           uint32_t node) {
  const char *bound = text_format(scanner->env->arena, "%s%s", prefix, name);
  uint32_t id = symbol_find(scanner->symbols, str_from(bound));
  uint32_t *referent = &scanner->referents.globals[id];
  // A partial link leaves the bounds undefined.
  enum symbol_kind kind = scanner->symbols->items[id].kind;
  if (kind == SYMBOL_ASSIGNED || kind == SYMBOL_UNDEFINED)
    *referent = referent_make(node, referent_class(*referent));
}

// Code that walks from __start_NAME to __stop_NAME uses every section of that name.
void scanner_find_bounded_sections(struct scanner *scanner) {
  struct str_map numbers = {0};
  for (unsigned worker = 0; worker < pool_size(scanner->env->pool); worker++) {
    vec_each (id, &scanner->findings[worker].identifier_sections) {
      const char *name = scanner->sections->items[*id].name;
      // glibc's __libc_* sections rely on this rule even under -z start-stop-gc.
      if (scanner->env->options->sections.start_stop_gc && !text_after(name, "__libc_"))
        continue;
      uint32_t number = str_map_add(&numbers, str_from(name), (uint32_t)scanner->bounded.count);
      if (number == scanner->bounded.count) {
        vec_push(&scanner->bounded, (id_vec){0});
        point_bound_at(scanner, "__start_", name, scanner->sections->count + number);
        point_bound_at(scanner, "__stop_", name, scanner->sections->count + number);
      }
      // An SHF_LINK_ORDER section lives only with the section that it names.
      if (!scanner->sections->items[*id].linked_id)
        vec_push(&scanner->bounded.items[number], *id);
    }
    vec_free(&scanner->findings[worker].identifier_sections);
  }
  str_map_free(&numbers);
}

void scanner_link_feeds(struct scanner *scanner) {
  uint32_t *referents = scanner->referents.globals, section_count = scanner->sections->count;
  scanner->first_feed_node = section_count + scanner->bounded.count;
  const keyed_id_vec *feeds = &scanner->matches->plan->feeds;
  vec_each (feed, feeds) {
    uint32_t node = referent_node(referents[feed->key]);
    if (node >= scanner->first_feed_node)
      continue;
    uint32_t number = vec_push(&scanner->bounded, (id_vec){0});
    if (node)
      vec_push(&scanner->bounded.items[number], node);
    referents[feed->key] =
        referent_make(section_count + number, referent_class(referents[feed->key]));
  }
  vec_each (feed, feeds)
    if (referent_node(referents[feed->id]))
      vec_push(&scanner->bounded.items[referent_node(referents[feed->key]) - section_count],
               referent_node(referents[feed->id]));
}

// GNU ld collects constructor arrays that are not under KEEP, so that they silently do not run. For
// its image's sake skald does so only with the entries that crtbegin.o and newlib add to every
// program. An unwinder needs the one that registers .eh_frame.
static bool is_idle_hook(const struct scanner *scanner, uint32_t section_id) {
  const struct section *section = &scanner->sections->items[section_id];
  const struct input_file *file = section_file(scanner->sections, section_id);
  if (section->reloc_count != 1 || section->relocs->symbol_index >= file->symbol_count)
    return false;
  const char *name = input_file_symbol_name(file, section->relocs->symbol_index);
  if (text_equal(name, "frame_dummy"))
    return !symbol_is_defined(
        &scanner->symbols->items[symbol_find(scanner->symbols, STR("__register_frame_info"))]);
  return text_equal(name, "__do_global_dtors_aux") || text_equal(name, "register_fini");
}

bool scanner_is_root_section(const struct scanner *scanner, uint32_t section_id) {
  const struct section *section = &scanner->sections->items[section_id];
  // A note in a section group lives and dies with the code in that group.
  if (section_is_unloaded_note(section) && scanner->result->group_rings &&
      scanner->result->group_rings[section_id])
    return scanner->matches->is_kept[section_id];
  if (section->linked_id)
    return false;
  if (!scanner->env->options->sections.gc_sections || scanner->matches->is_kept[section_id] ||
      !section_is_loaded(section) || (section->flags & SHF_GNU_RETAIN) ||
      section_is_unwind_table(section))
    return true;
  if (section->type == SHT_INIT_ARRAY || section->type == SHT_FINI_ARRAY ||
      section->type == SHT_PREINIT_ARRAY)
    return !(scanner->matches->traits[section_id] & TRAIT_UNREACHABLE_ORPHAN) &&
           !(scanner->env->options->policy.makes_gnu_image && is_idle_hook(scanner, section_id));
  // Tracers read this list from the file. Before GCC 11 it had no SHF_LINK_ORDER to keep it alive.
  if ((scanner->matches->traits[section_id] & TRAIT_UNDOTTED) &&
      text_equal(section->name, "__patchable_function_entries"))
    return scanner->env->options->policy.keeps_patch_sites;
  return section->type == SHT_NOTE && !(section->flags & SHF_GROUP);
}

static inline bool is_root_symbol(const void *context, uint32_t id) {
  const struct scanner *scanner = context;
  const struct symbol *symbol = &scanner->symbols->items[id];
  if ((symbol->flags & (SYMBOL_IS_ROOT | SYMBOL_ONLY_FEEDS)) == SYMBOL_IS_ROOT ||
      (symbol->flags & (SYMBOL_IS_EXPORTED | SYMBOL_HAS_VENEER)))
    return true;
  return scanner->env->options->sections.gc_keep_exported && symbol_is_defined(symbol) &&
         !(symbol->flags & SYMBOL_IS_LOCALIZED) &&
         (symbol->visibility == STV_DEFAULT || symbol->visibility == STV_PROTECTED);
}

static void mark_range(void *context, size_t begin, size_t end, unsigned worker) {
  const struct scanner *scanner = context;
  for (size_t id = begin; id < end; id++)
    if (is_root_symbol(scanner, (uint32_t)id))
      live_set_mark(&scanner->live, referent_node(scanner->referents.globals[id]), worker);
}

id_vec scanner_list_referents(const struct scanner *scanner, uint32_t section_id) {
  const struct section_table *sections = scanner->sections;
  const struct section *section = &sections->items[section_id];
  const uint32_t *referents = scanner->file_referents[section->file_id];
  elf_reloc_vec scratch = {0};
  const struct elf_reloc *relocs =
      section_relocs(scanner->env, sections, section_id, NULL, &scratch);
  id_vec nodes = {0};
  for (uint32_t i = 0; relocs && i < section->reloc_count; i++) {
    if (relocs[i].symbol_index >= section_file(sections, section_id)->symbol_count) {
      section_report_bad_reloc(scanner->env, sections, section_id, &relocs[i]);
      break;
    }
    vec_push(&nodes, referent_node(referents[relocs[i].symbol_index]));
  }
  if (scanner->result->group_rings)
    vec_push(&nodes, scanner->result->group_rings[section_id]);
  vec_free(&scratch);
  return nodes;
}

// A note that is not loaded is for tools, which trust every address in it. A debugger reads the
// static probes of .note.stapsdt only if .stapsdt.base is there, and sets a breakpoint at each. So
// such a note keeps what it refers to, as in GNU ld, whereas debug information keeps nothing unless
// it is under KEEP.
void scanner_mark_referents(const struct scanner *scanner, uint32_t section_id, unsigned worker) {
  id_vec nodes = scanner_list_referents(scanner, section_id);
  vec_each (node, &nodes)
    live_set_mark(&scanner->live, *node, worker);
  vec_free(&nodes);
}

static void add_discarded_referents(const struct scanner *scanner, uint32_t section_id,
                                    bool *is_listed, id_vec *ids) {
  const struct section_table *sections = scanner->sections;
  const struct section *section = &sections->items[section_id];
  const struct input_file *file = section_file(sections, section_id);
  elf_reloc_vec scratch = {0};
  const struct elf_reloc *relocs =
      section_relocs(scanner->env, sections, section_id, NULL, &scratch);
  for (uint32_t i = 0; relocs && i < section->reloc_count; i++) {
    if (relocs[i].symbol_index >= file->symbol_count)
      break;
    uint32_t id =
        symbol_of_file(scanner->symbols, section->file_id, relocs[i].symbol_index).section_id;
    const struct section *target = &sections->items[id];
    if (id >= SYNTHETIC_COUNT && !scanner->matches->output_ids[id] && !is_listed[id] &&
        section_is_loaded(target) && !section_is_unwind_table(target)) {
      is_listed[id] = true;
      vec_push(ids, id);
    }
  }
  vec_free(&scratch);
}

id_vec scanner_list_unloaded_roots(const struct scanner *scanner) {
  id_vec ids = {0};
  vec_append(&ids, &scanner->matches->unloaded_roots);
  bool *is_listed = ids.count ? memory_alloc_zeroed(scanner->sections->count, sizeof(bool)) : NULL;
  for (size_t i = 0; i < ids.count; i++)
    add_discarded_referents(scanner, ids.items[i], is_listed, &ids);
  memory_free(is_listed);
  return ids;
}

void scanner_mark_root_symbols(struct scanner *scanner) {
  const struct options *options = scanner->env->options;
  if (!options->sections.gc_sections)
    return;
  pool_for_ranges(scanner->env->pool, scanner->symbols->count, SYMBOLS_PER_TASK, mark_range,
                  scanner);
  id_vec unloaded = scanner_list_unloaded_roots(scanner);
  vec_each (id, &unloaded)
    scanner_mark_referents(scanner, *id, 0);
  vec_free(&unloaded);
  const char *const called_by_loader[] = {options->dynamic.init, options->dynamic.fini};
  for (size_t i = 0; i < COUNT_OF(called_by_loader); i++) {
    uint32_t id = symbol_find(scanner->symbols, str_from(called_by_loader[i]));
    live_set_mark(&scanner->live, referent_node(scanner->referents.globals[id]), 0);
  }
}

id_vec scanner_list_root_symbols(const struct scanner *scanner) {
  const struct options *options = scanner->env->options;
  id_vec ids = symbol_select(scanner->env, scanner->symbols, is_root_symbol, scanner);
  vec_push(&ids, symbol_find(scanner->symbols, str_from(options->dynamic.init)));
  vec_push(&ids, symbol_find(scanner->symbols, str_from(options->dynamic.fini)));
  return ids;
}
