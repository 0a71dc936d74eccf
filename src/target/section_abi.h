// A target's own types and flags of sections, and where its sections go.
#pragma once

#include "elf/records.h"
#include "target/synthetic.h"
#include "target/unwind_index.h"

struct options;

// A program header for the output section of some type, such as a table for unwinding.
struct section_segment {
  uint32_t section_type, segment_type;
};

// An empty program header that one of the target's options asks for, as a mark for the kernel.
struct mark_segment {
  const char *option;
  uint32_t type;
};

// A section that GNU ld makes for every program, and drops again if it stays empty. By then it has
// aligned the output section that took it, or has been an orphan that others follow.
struct gnu_placeholder {
  const char *name;
  uint32_t type, flags; // Most have no type until they are written.
  uint8_t align_log2;
  bool precedes_inputs; // Otherwise it follows the sections of the first object with relocations.
};

struct section_abi {
  uint32_t unwind_type; // The type that .eh_frame may have besides PROGBITS, or zero.
  const struct unwind_index_abi *unwind_index; // Optional.
  uint32_t pure_code_flag; // Marks code that reads no data from its own section, or zero.
  uint32_t large_flag;     // Marks data that may lie beyond the reach of code, or zero.
  bool has_wide_hash;      // The words of .hash have 8 bytes, not the generic ABI's 4.
  // Marks code in a second encoding, or zero. An output section has it if any member does, and a
  // segment gets the same bit if all of its code has it.
  uint32_t encoding_flag;
  // Optional. The section name for a common symbol with a processor's own index, or NULL.
  const char *(*common_name)(const struct options *options, const struct elf_symbol *symbol);
  const char *synthetic_names[SYNTHETIC_COUNT]; // Optional. They replace those of synthetic.def.
  // Optional. Writes all `size` bytes, as no-ops where they fit. Without it, padding is zero.
  void (*fill_code)(uint8_t *bytes, size_t size);
  bool has_zero_gaps; // As in GNU ld, the gaps between sections of code get no no-ops unasked.
  const struct section_segment *segments;         // Optional. The last is zeroed.
  const struct gnu_placeholder *gnu_placeholders; // Optional. The last is zeroed.
  struct mark_segment mark;                       // Optional.
};

// Output sections that the default script gains, in script syntax. Each is optional.
struct script_additions {
  const char *after_rodata, *in_relro, *after_data, *before_bss, *after_bss;
  const char *in_got;  // Not a section, but more rules for .got.
  uint64_t stack_addr; // Where newlib's start-up code puts the stack unless __stack is defined.
};
