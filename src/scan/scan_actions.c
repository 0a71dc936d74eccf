// What follows from the actions that are not plain: slots, copies, dynamic relocations, errors.

#include "scan/imports.h"
#include "scan/scanner.h"

static ALWAYS_INLINE uint16_t needs_of(enum reloc_action action, enum symbol_class class) {
  // The address of an IFUNC is that of its PLT entry, so that pointers to it compare equal.
  uint16_t if_ifunc = class == CLASS_IFUNC ? NEED_PLT | NEED_CANONICAL_PLT : 0;
  switch (action) {
  case ACTION_RELATIVE:
  case ACTION_SIGNED:
    return if_ifunc;
  case ACTION_SYMBOLIC:
    return NEED_DYNAMIC_SYMBOL;
  case ACTION_PLT:
  case ACTION_PLT_SLOT:
    return NEED_PLT;
  case ACTION_GOT:
    return NEED_GOT | if_ifunc;
  case ACTION_SMALL_SLOT:
    return class == CLASS_IMPORTED_DATA       ? NEED_COPY
           : class == CLASS_IMPORTED_FUNCTION ? NEED_PLT | NEED_CANONICAL_PLT
           : class == CLASS_OPTIONAL          ? NEED_NULL_ADDRESS
                                              : if_ifunc;
  case ACTION_SIGNED_GOT:
    return NEED_SIGNED_GOT | if_ifunc;
  case ACTION_SIGNED_TLS_DESC:
    return NEED_SIGNED_TLS_DESC;
  case ACTION_GOT_TP_OFFSET:
  case ACTION_RELATIVE_TP_SLOT:
  case ACTION_RELAX_GD_TO_IE:
  case ACTION_RELAX_DESC_TO_IE:
    return NEED_GOT_TP_OFFSET;
  case ACTION_GOT_DTP_OFFSET:
    return NEED_GOT_DTP_OFFSET;
  case ACTION_GOT_TLS_INDEX:
    return NEED_GOT_TLS_INDEX;
  case ACTION_GOT_TLS_DESC:
    return NEED_GOT_TLS_DESC;
  case ACTION_COPY:
    return NEED_COPY;
  case ACTION_NULL_ADDRESS:
    return NEED_NULL_ADDRESS;
  case ACTION_CANONICAL_PLT:
    return NEED_PLT | NEED_CANONICAL_PLT;
  default:
    return 0;
  }
}

// If the target lacks what `needs` asks for, its name and the remedy, for a message. Else NULL.
static const char *missing_feature(const struct target *target, uint16_t needs,
                                   enum symbol_class class) {
  if ((needs & NEED_COPY) && !target->dynamic.copy)
    return "copy relocations; recompile with -fPIC";
  if ((needs & NEED_PLT) && class == CLASS_IFUNC && !target->dynamic.irelative)
    return "indirect functions (IFUNC); make it a plain function";
  if ((needs & NEED_PLT) && class != CLASS_IFUNC && !target->dynamic.plt_slot)
    return "a PLT; recompile with -fPIC, or define it in this link";
  return NULL;
}

static void add_needs(const struct scanner *scanner, uint32_t file_id, uint32_t symbol_index,
                      uint16_t needs, unsigned worker) {
  uint32_t id = symbol_id_in_file(scanner->symbols, file_id, symbol_index);
  if (UNLIKELY(scanner->result->usage.bits))
    relaxed_or(&scanner->result->usage.bits[file_id][symbol_index], needs);
  if (id)
    relaxed_or(&writable(scanner->result->global_needs)[id], needs);
  else
    vec_push(&scanner->findings[worker].local_needs,
             (struct local_need){file_id, symbol_index, needs});
}

// Notes the reference, and plans as for a weak one in case it only earns a warning.
static enum reloc_action note_undefined(const struct scanner *scanner, struct reloc_site site,
                                        unsigned worker) {
  vec_push(&scanner->findings[worker].undefined, site);
  if (scanner->env->options->symbols.in_objects != REPORT_WARNING)
    return ACTION_SKIP;
  uint32_t type = reloc_at(scanner->sections, site)->type, id = scanner_symbol_at(scanner, site);
  const struct type_plan *plan =
      &scanner->plans[scanner_is_writable(scanner, site.section_id)][type];
  return reloc_action_unrelaxed(
      plan->actions[referents_class_if_tolerated(&scanner->symbols->items[id])]);
}

// A load instruction shows that an import with STT_NOTYPE is data, which can be copied. Other
// references to it wait for scanner_check_untyped(), when it is known whether there was a load.
static enum reloc_action plan_untyped(const struct scanner *scanner, struct reloc_site site,
                                      unsigned worker) {
  const struct target *target = scanner->env->target;
  const struct symbol *symbol = &scanner->symbols->items[scanner_symbol_at(scanner, site)];
  if (!scanner->traits.allows_copies || !target->relocs.is_load ||
      !imports_is_movable_if_data(scanner->sections->inputs.items[symbol->file_id], symbol->index))
    return ACTION_ERROR_IMMOVABLE;
  const struct section *section = &scanner->sections->items[site.section_id];
  if ((section->flags & SHF_EXECINSTR) &&
      target->relocs.is_load(section->data, &section->relocs[site.reloc_number]))
    return ACTION_COPY;
  vec_push(&scanner->findings[worker].untyped, site);
  return ACTION_DIRECT;
}

void scanner_check_untyped(const struct scanner *scanner) {
  for (unsigned worker = 0; worker < pool_size(scanner->env->pool); worker++) {
    vec_each (site, &scanner->findings[worker].untyped)
      if (!(scanner->result->global_needs[scanner_symbol_at(scanner, *site)] & NEED_COPY))
        scanner_report_reloc(scanner, *site, ACTION_ERROR_IMMOVABLE);
    vec_free(&scanner->findings[worker].untyped);
  }
}

// Old compilers put these tables outside the group of the function that they serve.
static bool may_refer_to_discarded(const struct target *target, const struct section *section) {
  return section->kind == SECTION_EH_FRAME || text_equal(section->name, ".gcc_except_table") ||
         (target->got.file_table_name && text_equal(section->name, target->got.file_table_name));
}

static void note_dynamic_reloc(const struct scanner *scanner, struct reloc_site site,
                               unsigned worker) {
  if (!relaxed_load(&scanner->result->has_dynamic_relocs[site.section_id]))
    relaxed_store(&writable(scanner->result->has_dynamic_relocs)[site.section_id], true);
  const struct elf_reloc *reloc = reloc_at(scanner->sections, site);
  if (UNLIKELY(scanner->env->target->relocs.types[reloc->type].subject == SUBJECT_TP_OFFSET)) {
    relaxed_store(&scanner->result->has_local_exec_relocs, true);
    scanner_note_trait(scanner, site.section_id, USAGE_LOCAL_EXEC_RELOCS);
  }
  uint64_t *first = &scanner->findings[worker].first_text_reloc;
  if (scanner_is_writable(scanner, site.section_id))
    return;
  *first = max_u64(*first, ~((uint64_t)site.section_id << 32 | site.reloc_number));
  scanner_note_trait(scanner, site.section_id, USAGE_TEXT_RELOCS);
}

static void need_tls_module(const struct scanner *scanner, uint32_t section_id) {
  if (!relaxed_load(&scanner->result->needs_tls_module))
    relaxed_store(&scanner->result->needs_tls_module, true);
  scanner_note_trait(scanner, section_id, USAGE_TLS_MODULE);
}

static void note_if_signed(const struct scanner *scanner, struct reloc_site site) {
  uint32_t type = reloc_at(scanner->sections, site)->type;
  if (LIKELY(!reloc_subject_is_signed(scanner->env->target->relocs.types[type].subject)))
    return;
  if (!relaxed_load(&scanner->result->has_signed_pointers))
    relaxed_store(&scanner->result->has_signed_pointers, true);
  scanner_note_trait(scanner, site.section_id, USAGE_SIGNED_POINTERS);
}

void scanner_record_needs(const struct scanner *scanner, uint32_t section_id, uint32_t begin,
                          uint32_t end, unsigned worker) {
  const struct section *section = &scanner->sections->items[section_id];
  const uint32_t *referents = scanner->file_referents[section->file_id];
  uint8_t *actions = scanner->actions[section_id];
  bool has_relative = false;
  for (uint32_t i = begin; i < end; i++) {
    enum reloc_action action = actions[i] & ACTION_MASK;
    if (LIKELY(action == ACTION_DIRECT || action == ACTION_RELAX_GOT))
      continue;
    // In a table of pointers, such as a vtable, only the first has anything to record.
    if (action == ACTION_RELATIVE && has_relative &&
        referent_class(referents[section->relocs[i].symbol_index]) != CLASS_IFUNC)
      continue;
    has_relative |= action == ACTION_RELATIVE;
    struct reloc_site site = {section_id, i};
    if (scanner->env->target->signing)
      note_if_signed(scanner, site);
    if (action == ACTION_ERROR_UNDEFINED)
      actions[i] = action = note_undefined(scanner, site, worker);
    else if (UNLIKELY(action == ACTION_ERROR_IMMOVABLE))
      actions[i] = action = plan_untyped(scanner, site, worker);
    uint32_t symbol_index = section->relocs[i].symbol_index;
    enum symbol_class class = referent_class(referents[symbol_index]);
    uint16_t needs = needs_of(action, class);
    if ((needs & NEED_ANY_SLOT) &&
        target_puts_addend_in_slot(scanner->env->target, &section->relocs[i])) {
      vec_push(&scanner->findings[worker].offset_slots, site);
      scanner_note_trait(scanner, section_id, USAGE_OFFSET_SLOTS);
      // The symbol itself still needs an id if it is local, or a .dynsym entry if it is imported.
      needs = (needs & ~NEED_ANY_SLOT) | NEED_DYNAMIC_SYMBOL;
    }
    const char *missing = missing_feature(scanner->env->target, needs, class);
    if (missing)
      reloc_site_report(scanner->env, scanner->symbols, true, site,
                        text_format(scanner->env->arena, "cannot be linked, for %s lacks %s",
                                    scanner->env->target->name, missing));
    else if (needs)
      add_needs(scanner, section->file_id, symbol_index, needs, worker);

    if (reloc_action_is_dynamic(action))
      note_dynamic_reloc(scanner, site, worker);
    else if (action == ACTION_GOT_TLS_MODULE)
      need_tls_module(scanner, section_id);
    else if (action == ACTION_GOT_BASE)
      scanner_need_got_base(scanner, section_id);
    else if (action == ACTION_SMALL_SLOT)
      relaxed_store(&scanner->result->has_small_slots, true);
    else if (action == ACTION_SIZE)
      scanner_note_trait(scanner, section_id, USAGE_SYMBOL_SIZES);
    else if (action >= ACTION_COPY && action <= ACTION_CANONICAL_PLT)
      actions[i] = ACTION_DIRECT;
    else if (action == ACTION_ERROR_DISCARDED &&
             may_refer_to_discarded(scanner->env->target, section))
      actions[i] = ACTION_SKIP;
    else if (action > ACTION_CANONICAL_PLT)
      scanner_report_reloc(scanner, site, action);
  }
}

// A symbol has one address. If code was given zero for an undefined weak symbol, pointers to it in
// data must be zero too, and lose their dynamic relocations.
void scanner_settle_weak_pointers(const struct scanner *scanner) {
  const struct scan *result = scanner->result;
  if (scanner->traits.is_pic || !scanner->traits.binds_weak_pointers ||
      scanner->env->options->symbols.dynamic_undefined_weak == CHOICE_YES)
    return;
  for (uint32_t id = SYNTHETIC_COUNT; id < scanner->sections->count; id++) {
    if (!result->has_dynamic_relocs[id])
      continue;
    for (uint32_t i = 0; i < scanner->sections->items[id].reloc_count; i++)
      if (result->actions[id][i] == ACTION_SYMBOLIC &&
          (result->global_needs[scanner_symbol_at(scanner, (struct reloc_site){id, i})] &
           NEED_NULL_ADDRESS))
        scanner->actions[id][i] = ACTION_DIRECT;
  }
}

uint16_t scan_needs_of(enum reloc_action action) {
  return needs_of(action, CLASS_LOCAL);
}
