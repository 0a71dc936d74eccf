// -r, --incremental and the name ld.lld each change many small choices. A phase asks for the choice
// that concerns it, and never for the mode.
#pragma once

#include "base/env.h"

struct script;

struct policy {
  // -r turns these off, and leaves the work to the final link.
  bool applies_relocs;    // Otherwise they are rewritten for the output's sections and symbols.
  bool edits_code;        // Relaxation, thunks and split-stack prologues need the whole program.
  bool merges_strings;    // SHF_MERGE. Relocations that -r passes on need the input offsets.
  bool joins_sections;    // Joins inputs of one name even if their flags or sh_link differ.
  bool makes_segments;    // And so has addresses, an entry point and a default script.
  bool makes_tables;      // The GOT, the PLT, .dynamic and the sorted indices cover a whole module.
  bool defines_symbols;   // Such as _end and __start_NAME, which would stop at this part's bounds.
  bool binds_symbols;     // Settles versions, visibility and what is undefined: no input follows.
  bool consumes_notes;    // Acts on what objects tell linkers, such as .gnu.warning and attributes.
  bool finishes_lto;      // Otherwise a later link may still compile the IR, or its offloaded code.
  bool allocates_commons; // -d and FORCE_COMMON_ALLOCATION turn this on again.
  bool keeps_groups;      // On only for -r, so that the final link can still drop COMDAT copies.

  // The name ld.lld turns these off: builds that choose lld rely on its ways.
  bool gives_gnu_warnings;       // Those that lld lacks, which such builds would make fatal.
  bool gives_gnu_errors;         // For inputs that lld lets pass, such as a library under -static.
  bool loads_indirect_libraries; // Follows the DT_NEEDED entries of the input libraries.
  bool yields_to_libraries;      // A library beats a common, and may be needed though overridden.
  bool exports_gnu_symbols;      // A symbol for each version, and _edata, __bss_start and _end.
  bool infers_execstack;         // From objects without .note.GNU-stack, which lld never does.
  bool keeps_patch_sites;        // Old GCC's __patchable_function_entries survives --gc-sections.
  bool has_bare_emulations;      // -m can mean bare metal. To lld it names only the machine.
  bool uses_small_data_base;     // In relaxation. --relax-gp and --no-relax-gp overrule the name.

  // The name ld.lld turns these on.
  bool reads_lld_scripts;     // Where a linker script means something else to lld than to GNU ld.
  bool reads_lld_versions;    // Likewise for the precedence of patterns in a version script.
  bool extracts_in_lld_order; // Even where GNU ld's one pass would take other archive members.
  bool always_has_phdr;       // PT_PHDR even without PT_INTERP, which Android's loader needs.
  bool lists_null_symbols;    // .dynsym has even the missing weak symbols that the link makes null.
  bool uses_lld_lto_names;    // For the files of --save-temps and --lto-emit-asm.
  bool orders_lld_gateways;   // Secure gateways follow the inputs, not the hashes of their names.
  bool prints_lld_map; // Tools that read a map know the format of the linker that they ask for.

  // A static program under a script's SECTIONS, unless linked as ld.lld. Firmware teams prove a
  // change of linker harmless with cmp, so each free choice that shows in the loaded bytes is made
  // as GNU ld 2.40 makes it: see docs/firmware.md.
  bool makes_gnu_image;

  // --incremental turns this on. The layout is then such that an edit to one object moves little
  // else: see model/shares.h.
  bool leaves_room;
  const char *room_obstacle; // What kept it off all the same, as in "--icf". Otherwise NULL.
};

// `reads_lld_scripts`, for the parser, which runs before there is a policy.
bool policy_parses_lld_scripts(const struct options *options);

// Once the scripts have been read, gives `env` its final options, with their policy.
void policy_settle(struct env *env, const struct script *script);

// Call it if a shared library is among the inputs, before the plan is built.
void policy_note_library(struct env *env);

// For an obstacle that only the inputs show. It must come before their sections are selected.
void policy_leave_no_room(struct env *env, const char *obstacle);
