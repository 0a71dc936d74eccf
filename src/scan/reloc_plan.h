// The one place that decides what a relocation needs: nothing, a GOT or PLT slot, a copy, a dynamic
// relocation, a relaxation, or an error. A pure function, over a domain small enough to test whole.
#pragma once

#include "target/reloc.h"

// All that the planner needs to know of a symbol.
enum symbol_class {
  CLASS_LOCAL,     // Bound here, and moves with the image.
  CLASS_PIECEWISE, // The same, but a section symbol whose addend picks a piece.
  CLASS_FAR,       // The same, but perhaps too far or too odd for code to address directly.
  CLASS_IFUNC,     // Bound here, to whatever its resolver returns.
  CLASS_ABSOLUTE,
  CLASS_ASSIGNED_ABSOLUTE, // A script's. Kernels use these PC-relatively on purpose.
  CLASS_NULL,              // Undefined, and so zero.
  CLASS_TLS_LOCAL,
  // The loader binds these.
  CLASS_IMPORTED_DATA,
  CLASS_IMPORTED_FUNCTION,
  CLASS_IMPORTED_IMMOVABLE, // Neither a copy nor a PLT entry can stand for it: see imports.h.
  CLASS_OPTIONAL,           // Undefined and weak, be it thread-local or not.
  CLASS_TOLERATED,          // Undefined and not weak, which is no error in this link.
  CLASS_PREEMPTIBLE,        // Defined here but interposable.
  CLASS_TLS_PREEMPTIBLE,    // The same, and thread-local.
  CLASS_TLS_IMPORTED,       // Some other module must define it.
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
  bool binds_weak_pointers; // The loader fills pointers to CLASS_OPTIONAL even at a fixed address.
  bool plt_needs_register;  // So an import's PLT entry cannot be its canonical address.
  bool skips_missing_small_data;
  bool puts_null_at_place;
  bool keeps_weak_descriptors;
};

// May add ACTION_PIECEWISE to the action.
uint8_t reloc_plan(enum reloc_subject subject, enum reloc_base base, enum symbol_class class,
                   bool is_writable, struct link_traits traits);
