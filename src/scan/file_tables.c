// An object's own table of addresses, such as .toc, serves all of its functions. So that one live
// function does not keep what the others use, --gc-sections scans such a table a word at a time,
// as live code refers to each. The other words get ACTION_SKIP, and keep nothing alive.
#include "scan/scanner.h"

// Whether it is a plain list of addresses in order, which no other object can name.
static bool is_private_list(const struct scanner *scanner, const struct section *table) {
  const struct target *target = scanner->env->target;
  const struct input_file *file = scanner->sections->inputs.items[table->file_id];
  unsigned word_size = elf_word_size(target->format);
  for (uint32_t i = 0; i < table->reloc_count; i++) {
    const struct elf_reloc *reloc = &table->relocs[i];
    if (reloc->type != target->dynamic.word || reloc->symbol_index >= file->symbol_count ||
        reloc->offset % word_size || !range_fits(reloc->offset, word_size, table->size) ||
        (i && reloc->offset <= reloc[-1].offset))
      return false;
  }
  for (uint32_t index = file->first_global; index < file->symbol_count; index++)
    if (file->symbols[index].section_index == table->index)
      return false;
  return true;
}

void scanner_divide_file_table(const struct scanner *scanner, uint32_t table_id) {
  const struct section *table = &scanner->sections->items[table_id];
  uint32_t whole_table_finding = scanner->env->target->got.whole_table_finding;
  if (!table_id || !scanner->matches->output_ids[table_id] || !section_is_loaded(table) ||
      table->kind != SECTION_PLAIN || !table->relocs || table->index >= SHN_LORESERVE ||
      (scanner->result->object_findings[table->file_id] & whole_table_finding) ||
      scanner_is_root_section(scanner, table_id) || !is_private_list(scanner, table))
    return;
  memset(scanner->actions[table_id], ACTION_SKIP, table->reloc_count);
  scanner->divided_tables[table->file_id] = (struct divided_table){
      table_id, arena_array(scanner->env->arena, uint8_t, table->reloc_count)};
}

static void claim_word(const struct scanner *scanner, const struct divided_table *divided,
                       uint64_t offset, unsigned worker) {
  const struct section *table = &scanner->sections->items[divided->section_id];
  unsigned word_size = elf_word_size(scanner->env->target->format);
  const struct elf_reloc *entry =
      section_find_word_reloc(table, align_down(offset, word_size), word_size);
  if (!entry)
    return;
  uint32_t number = (uint32_t)(entry - table->relocs);
  if (relaxed_claim(&divided->is_used[number]))
    scanner_scan_relocs(scanner, divided->section_id, number, number + 1, worker);
}

void scanner_claim_table_words(const struct scanner *scanner, uint32_t section_id, uint32_t begin,
                               uint32_t end, unsigned worker) {
  const struct section *section = &scanner->sections->items[section_id];
  const struct divided_table *divided = &scanner->divided_tables[section->file_id];
  const struct elf_symbol *symbols = section_file(scanner->sections, section_id)->symbols;
  const uint32_t *referents = scanner->file_referents[section->file_id];
  for (uint32_t i = begin; divided->section_id && i < end; i++) {
    const struct elf_reloc *reloc = &section->relocs[i];
    if (referent_node(referents[reloc->symbol_index]) != divided->section_id)
      continue;
    // A load that is not aligned reads two words.
    uint64_t offset = symbols[reloc->symbol_index].value + (uint64_t)reloc->addend;
    claim_word(scanner, divided, offset, worker);
    claim_word(scanner, divided, offset + elf_word_size(scanner->env->target->format) - 1, worker);
  }
}
