// The one place that decides what a relocation takes: nothing, a slot, a copy, the loader's help,
// a rewrite, or an error. A pure function, over a domain small enough to test whole.
#pragma once

#include "target/reloc.h"

// All that the planner needs to know of a symbol.
enum symbol_class {
  CLASS_LOCAL,     // Bound here, and moves with the image.
  CLASS_PIECEWISE, // The same, but a section symbol whose addend picks a piece.
  CLASS_FAR,       // The same, but perhaps out of the reach of code.
  CLASS_IFUNC,     // Bound here, to whatever its resolver returns.
  CLASS_ABSOLUTE,
  CLASS_ASSIGNED_ABSOLUTE, // A script's; kernels measure those from the place on purpose.
  CLASS_NULL,              // Undefined, and so zero.
  CLASS_TLS_LOCAL,
  // The loader binds these.
  CLASS_IMPORTED_DATA,
  CLASS_IMPORTED_PROTECTED_DATA, // Its library would go on using the original, so no copy will do.
  CLASS_IMPORTED_FUNCTION,
  CLASS_PREEMPTIBLE, // Defined here but interposable, or not defined at all yet.
  CLASS_TLS_PREEMPTIBLE,
  // References to these are errors.
  CLASS_UNDEFINED,
  CLASS_DISCARDED,
  CLASS_COUNT,
};

struct link_traits {
  bool is_pic, is_shared;
  bool relaxes_got;
  bool allows_copies;
  bool allows_text_relocs;
  bool plt_needs_register; // So an import's entry cannot stand for its address.
  bool skips_missing_small_data;
  bool puts_null_at_place;
  bool allows_patched_code; // Text relocations were asked for, even for BASE_PATCHED.
};

// May add ACTION_PIECEWISE to the action.
uint8_t reloc_plan(enum reloc_subject subject, enum reloc_base base, enum symbol_class class,
                   bool is_writable, struct link_traits traits);
