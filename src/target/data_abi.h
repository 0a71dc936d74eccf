// How a target reaches data: through the GOT or a small-data register.
#pragma once

#include "base/str.h"
#include "elf/records.h"
#include "target/synthetic.h"

struct options;

// Two types for a load from the GOT, of which only the second lets the linker relax it.
struct got_load_types {
  uint32_t fixed, relaxable;
};

struct got_abi {
  enum synthetic_id symbol_section; // The section that _GLOBAL_OFFSET_TABLE_ points into.
  bool is_wide;            // The GOT's and the PLT's slots have 8 bytes, although addresses have 4.
  uint32_t reserved_count; // Words at the start of .got; the first holds _DYNAMIC.
  // Optional. The ABI's own name for _GLOBAL_OFFSET_TABLE_, which a script may then define. It lies
  // `bias` bytes past the first reserved word, and that word holds its address, not _DYNAMIC's.
  const char *base_symbol;
  uint32_t bias;
  uint32_t alignment; // Of .got, if more than a word.
  // Up to this many bytes of .got come before the reserved words, and so before
  // _GLOBAL_OFFSET_TABLE_, where a negative offset reaches them.
  uint32_t reach_below;
  // Optional. Whether a relocation asks for a slot that holds its symbol plus its addend. Otherwise
  // the addend is added to the slot's address.
  bool (*puts_addend_in_slot)(const struct elf_reloc *reloc);
  // Optional. Code that ends at the reserved words. If there is any, .got is executable.
  struct str (*code)(const struct options *options);
  // Optional. Replaces `code` in GNU ld's image, which may have some that nothing runs. `findings`
  // has what `relocs.survey_section` found in each input.
  struct str (*gnu_code)(const struct options *options, const uint32_t *findings, size_t count);
  // A dynamic tag that holds _GLOBAL_OFFSET_TABLE_, or zero. The loader then leaves its words for
  // lazy binding there. Unless this is DT_PLTGOT, that tag leads to the PLT's slots.
  uint32_t tag;
  const char *file_table_name; // Optional. The section in which each object has a GOT of its own.
  // Optional. Which relocations have an offset into that for their addend, whatever their symbol.
  bool (*counts_from_file_table)(const struct elf_reloc *reloc);
  // Optional. What `relocs.survey_section` finds in an object that has only short offsets to reach
  // its table with. Such tables are placed before the others.
  uint32_t short_reach_finding;
  // Optional. What it finds in an object that uses its table for more than loads of single words.
  // In the other objects, --gc-sections follows only the words that live code loads.
  uint32_t whole_table_finding;
  struct got_load_types loads; // Optional.
  // Code that bypasses the GOT can form only addresses with this many low bits clear.
  uint8_t bypass_align_log2;
  // In GNU ld's image .got has no reserved words, and code counts from the start of its output
  // section, where scripts often put .got.plt.
  bool gnu_counts_from_output;
  bool has_gnu_image; // Whether synth/gnu_got.h describes GNU ld's static GOT for this target.
  bool has_null_tls_relocs; // Whether that GOT's thread-local slots get room for relocations.
};

struct small_data_abi {
  const char *symbol; // What BASE_SMALL_DATA counts from, such as _SDA_BASE_; or NULL.
  uint32_t bias;      // Unless an input defines that symbol, it lies this far into .sdata.
  // Optional. The base of a second area, .sdata2, with the same bias. A target that has it gets
  // synth/small_slots.h too, whose words go in that area for the type `constant_slot_type`.
  const char *constants_symbol;
  uint32_t constant_slot_type;
  bool is_optional;   // Only relaxation counts from the symbol, so it is defined only on demand.
  bool skips_missing; // A load or store of an undefined weak symbol never runs, so is skipped.
};
