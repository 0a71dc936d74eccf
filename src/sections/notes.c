// A note that is not loaded is for tools, which trust every address in it. A debugger reads the
// static probes of .note.stapsdt only if .stapsdt.base is there, and sets a breakpoint at each. So
// such a note keeps what it refers to, as in GNU ld, whereas debug information keeps nothing.
#include "sections/scanner.h"

void scanner_mark_note_referents(const struct scanner *scanner, uint32_t section_id,
                                 unsigned worker) {
  const struct section *note = &scanner->sections->items[section_id];
  const uint32_t *referents = scanner->file_referents[note->file_id];
  for (const struct elf_reloc *reloc = note->relocs; reloc < note->relocs + note->reloc_count;
       reloc++) {
    if (reloc->symbol_index >= section_file(scanner->sections, section_id)->symbol_count) {
      section_report_bad_reloc(scanner->env, scanner->sections, section_id, reloc);
      return;
    }
    live_set_mark(&scanner->live, referent_node(referents[reloc->symbol_index]), worker);
  }
}
