// The vocabulary of relocations that the core and the targets share. A relocation type is a row:
// what it refers to, what that is measured from, and how the result is stored. The scan turns
// each relocation into an action, and the apply loop obeys it.
#pragma once

#include "base/bits.h"

// What a relocation refers to. The addend is added to it.
enum reloc_subject {
  SUBJECT_NONE,            // Nothing is stored, but the symbol's section is kept.
  SUBJECT_SYMBOL,          // The symbol's address.
  SUBJECT_CALL,            // The symbol, or the PLT entry that leads to it.
  SUBJECT_SIZE,            // The symbol's size.
  SUBJECT_GOT,             // A GOT slot that holds the symbol's address.
  SUBJECT_GOT_BASE,        // _GLOBAL_OFFSET_TABLE_, whatever the symbol.
  SUBJECT_PLT_SLOT,        // The slot that the symbol's PLT entry jumps through.
  SUBJECT_SMALL_SLOT,      // A word of small data that holds the symbol plus the addend.
  SUBJECT_SIGNED,          // The symbol's address, signed by the loader: see signing_abi.h.
  SUBJECT_SIGNED_GOT,      // A GOT slot that holds that.
  SUBJECT_TP_OFFSET,       // Local exec: a variable's offset from the thread pointer.
  SUBJECT_DTP_OFFSET,      // Its offset in its module's block.
  SUBJECT_TLS_MODULE,      // The number of that module.
  SUBJECT_GOT_TP_OFFSET,   // Initial exec: a slot that holds its TP offset.
  SUBJECT_GOT_DTP_OFFSET,  // A slot that holds its DTP offset.
  SUBJECT_GOT_TLS_INDEX,   // General dynamic: two slots, module and offset.
  SUBJECT_GOT_TLS_MODULE,  // Local dynamic: two slots, module and zero.
  SUBJECT_GOT_TLS_DESC,    // A descriptor: two slots, function and argument.
  SUBJECT_SIGNED_TLS_DESC, // The same, with both signed.
  SUBJECT_COUNT,
};

static inline bool reloc_subject_is_signed(enum reloc_subject subject) {
  return subject == SUBJECT_SIGNED || subject == SUBJECT_SIGNED_GOT ||
         subject == SUBJECT_SIGNED_TLS_DESC;
}

// What is subtracted from the subject. It decides whether the result holds at any load address.
enum reloc_base {
  BASE_ZERO,       // Nothing, so the image must be at a fixed address.
  BASE_WORD,       // Nothing, in a field that a dynamic relocation can fill.
  BASE_PATCHED,    // Nothing, in part of an instruction that the loader can patch, by this type.
  BASE_IN_PAGE,    // Nothing, but only an offset within a page is stored, or half of a difference.
  BASE_PC,         // The place.
  BASE_PC_WORD,    // The same, in a field that a dynamic relocation of its own type can fill.
  BASE_PAGE,       // The 4 KiB page of the place, from the page of the subject.
  BASE_GOT,        // _GLOBAL_OFFSET_TABLE_.
  BASE_GOT_PAGE,   // Its 4 KiB page.
  BASE_SMALL_DATA, // The target's small-data symbol, which a register holds.
  BASE_SMALL_AREA, // That of the area which TARGET_BASE picks. The image must be at a fixed
                   // address.
  BASE_SECTION,    // The start of the symbol's output section, or zero if it is absolute.
  BASE_TARGET,     // What the target's TARGET_BASE says. The image may move.
  BASE_MARKER,     // Nothing is stored: it marks an instruction that a relaxation would rewrite.
  BASE_COUNT,
};

static inline bool reloc_base_is_place(enum reloc_base base) {
  return base == BASE_PC || base == BASE_PC_WORD;
}

// The values that a field can hold: minimum to minimum + span.
struct reloc_range {
  int64_t minimum;
  uint64_t span;
};

#define RANGE_ANY                                                                                  \
  { INT64_MIN, UINT64_MAX }
#define RANGE_SIGNED(bits)                                                                         \
  { -(INT64_C(1) << ((bits)-1)), (UINT64_C(1) << (bits)) - 1 }
#define RANGE_UNSIGNED(bits)                                                                       \
  { 0, (UINT64_C(1) << (bits)) - 1 }
#define RANGE_EITHER(bits)                                                                         \
  { -(INT64_C(1) << ((bits)-1)), (UINT64_C(3) << ((bits)-1)) - 1 }
#define RANGE_WITHIN(magnitude)                                                                    \
  { -(magnitude), UINT64_C(2) * (magnitude) }

static inline bool reloc_range_holds(struct reloc_range range, uint64_t value) {
  return value - (uint64_t)range.minimum <= range.span;
}

struct reloc_type {
  const char *name; // NULL for a number that the target does not know.
  uint8_t subject, base;
  uint8_t field_size; // How many bytes at the place must exist.
  uint8_t alignment;
  struct reloc_range range;
};

// What the scan decided for one relocation; stored as a byte.
enum reloc_action {
  // Store the row's formula with the symbol's value. For an import that is the address of its copy
  // or its canonical PLT entry.
  ACTION_DIRECT,
  ACTION_RELATIVE, // The same, and the loader adds the load address.
  ACTION_SYMBOLIC, // The loader looks the symbol up, for its address, size or TLS offset.
  // The place keeps its signing schema, and the loader signs an address that moves with the image,
  // or one that does not.
  ACTION_SIGNED,
  ACTION_SIGNED_ABSOLUTE,
  // Initial and local exec, in non-PIC code that is linked into position-independent output.
  ACTION_RELATIVE_TP_SLOT, // ACTION_GOT_TP_OFFSET, and the loader adds the load address.
  ACTION_OWN_MODULE,       // The loader stores the number of this library's TLS module.
  ACTION_BLOCK_OFFSET,     // Store the offset in our TLS block. The loader adds the block's own.
  ACTION_AT_PLACE,         // For `refine`: the symbol is missing, and taken to lie at the place.
  ACTION_CLEAR,            // A null pointer is not signed, so zero replaces the schema.
  ACTION_SKIP,

  // Store the formula with apply_job's `subject_value` in place of the symbol's value.
  ACTION_PLT,
  ACTION_SIZE,
  ACTION_GOT,
  ACTION_GOT_BASE,
  ACTION_PLT_SLOT,
  ACTION_SMALL_SLOT,
  ACTION_SIGNED_GOT,
  ACTION_SIGNED_TLS_DESC,
  ACTION_TP_OFFSET,
  ACTION_DTP_OFFSET,
  ACTION_TLS_MODULE,
  ACTION_GOT_TP_OFFSET,
  ACTION_GOT_DTP_OFFSET,
  ACTION_GOT_TLS_INDEX,
  ACTION_GOT_TLS_MODULE,
  ACTION_GOT_TLS_DESC,

  // The target rewrites the code. The core proposes these, and the target's `refine` may put
  // reloc_action_unrelaxed() in their place.
  ACTION_RELAX_GOT, // No slot is made.
  ACTION_RELAX_GD_TO_IE,
  ACTION_RELAX_GD_TO_LE,
  ACTION_RELAX_LD_TO_LE,
  ACTION_RELAX_IE_TO_LE,
  ACTION_RELAX_DESC_TO_IE,
  ACTION_RELAX_DESC_TO_LE,
  // A call to an undefined weak function, which must link whatever the distance to address 0. Under
  // the target's `puts_null_at_place`, any other reference from the place to such a symbol too.
  ACTION_CALL_NOTHING,
  // Given after the scan: the address is out of reach, so load it from a slot of synth/far_slots.h.
  ACTION_FAR_SLOT,
  // The same where the GOT may not be relocated yet: a thunk computes the address. See thunk.h.
  ACTION_ADDRESS_THUNK,
  // ACTION_TARGET + 0 to 15 are for a target's `refine` to give; they need nothing from the core.
  ACTION_TARGET,

  // These live only from the planner to the end of the section's scan.
  ACTION_COPY = ACTION_TARGET + 16,
  ACTION_NULL_ADDRESS, // The place has zero for a weak symbol that the loader might have bound.
  ACTION_CANONICAL_PLT,
  ACTION_ERROR_UNDEFINED,
  ACTION_ERROR_DISCARDED,
  ACTION_ERROR_NEEDS_PIC,
  ACTION_ERROR_TEXT_RELOC,
  ACTION_ERROR_ABSOLUTE,
  ACTION_ERROR_IMMOVABLE, // An import can have neither a copy nor a canonical PLT entry.
  ACTION_ERROR_TLS_MISMATCH,
  ACTION_ERROR_LOCAL_EXEC,
  ACTION_ERROR_LOCAL_DYNAMIC,
  ACTION_ERROR_SLOT_ADDEND,   // For `refine`: the ABI allows none.
  ACTION_ERROR_CODE_SEQUENCE, // For `refine`: the instructions are not those that the ABI demands.
  ACTION_ERROR_TARGET,        // For `refine`: the target's `refusal` says why.

  ACTION_MASK = 0x7f,
  // Added to an action for the STT_SECTION symbol of a section whose pieces have moved apart, such
  // as merged strings: the addend picks the piece.
  ACTION_PIECEWISE = 0x80,
};

static inline bool reloc_action_is_dynamic(unsigned action) {
  return action >= ACTION_RELATIVE && action <= ACTION_BLOCK_OFFSET;
}

static inline bool reloc_action_is_rewrite(unsigned action) {
  return action >= ACTION_RELAX_GOT;
}

// The action that leaves the code as it was compiled.
static inline enum reloc_action reloc_action_unrelaxed(enum reloc_action action) {
  switch (action) {
  case ACTION_RELAX_GOT:
    return ACTION_GOT;
  case ACTION_RELAX_GD_TO_IE:
  case ACTION_RELAX_GD_TO_LE:
    return ACTION_GOT_TLS_INDEX;
  case ACTION_RELAX_LD_TO_LE:
    return ACTION_GOT_TLS_MODULE;
  case ACTION_RELAX_IE_TO_LE:
    return ACTION_GOT_TP_OFFSET;
  case ACTION_RELAX_DESC_TO_IE:
  case ACTION_RELAX_DESC_TO_LE:
    return ACTION_GOT_TLS_DESC;
  case ACTION_CALL_NOTHING:
    return ACTION_DIRECT;
  default:
    return action;
  }
}
