#include "scan/reloc_plan.h"

static bool is_bound_by_loader(enum symbol_class class) {
  return class >= CLASS_IMPORTED_DATA && class <= CLASS_TLS_IMPORTED;
}

static bool is_import(enum symbol_class class) {
  return (class >= CLASS_IMPORTED_DATA && class <= CLASS_IMPORTED_IMMOVABLE) ||
         class == CLASS_TLS_IMPORTED;
}

static bool is_absolute(enum reloc_base base) {
  return base == BASE_ZERO || base == BASE_WORD || base == BASE_PATCHED;
}

static uint8_t dynamic_or_error(enum reloc_action action, enum reloc_base base, bool is_writable,
                                struct link_traits traits) {
  if (base != BASE_WORD && base != BASE_PC_WORD && base != BASE_PATCHED)
    return ACTION_ERROR_NEEDS_PIC;
  return is_writable || traits.allows_text_relocs ? action : ACTION_ERROR_TEXT_RELOC;
}

// An executable can give an import an address of its own, which every module then uses.
static uint8_t plan_import_address(enum reloc_base base, enum symbol_class class, bool is_writable,
                                   struct link_traits traits) {
  uint8_t by_loader = dynamic_or_error(ACTION_SYMBOLIC, base, is_writable, traits);
  // In a position-dependent program, other linkers leave only the GOT and PLT slots of an undefined
  // weak symbol to the loader, not pointers in data. glibc for RISC-V would lose a pointer's
  // addend.
  if (class == CLASS_OPTIONAL && !traits.is_pic && !traits.binds_weak_pointers)
    return ACTION_NULL_ADDRESS;
  if (traits.is_shared || (traits.is_pic && (is_absolute(base) || class == CLASS_OPTIONAL)) ||
      (base == BASE_WORD && is_writable) ||
      (class == CLASS_IMPORTED_FUNCTION && traits.plt_needs_register))
    return by_loader;
  if (class == CLASS_IMPORTED_FUNCTION)
    return ACTION_CANONICAL_PLT;
  if (!is_import(class))
    return class == CLASS_OPTIONAL ? ACTION_NULL_ADDRESS : ACTION_DIRECT;
  if (traits.allows_copies && class == CLASS_IMPORTED_DATA)
    return ACTION_COPY;
  return by_loader == ACTION_SYMBOLIC ? by_loader : ACTION_ERROR_IMMOVABLE;
}

// Whether this is a relative reference to an absolute symbol, which loading elsewhere would break.
static bool measures_absolute(enum reloc_base base, enum symbol_class class,
                              struct link_traits traits) {
  return class == CLASS_ABSOLUTE && traits.is_pic && !is_absolute(base) && base != BASE_IN_PAGE &&
         base != BASE_SECTION;
}

static uint8_t plan_address(enum reloc_base base, enum symbol_class class, bool is_writable,
                            struct link_traits traits) {
  if ((base == BASE_SMALL_DATA && traits.is_shared) || (base == BASE_SMALL_AREA && traits.is_pic))
    return ACTION_ERROR_NEEDS_PIC;
  if (base == BASE_SMALL_DATA && traits.skips_missing_small_data &&
      (class == CLASS_NULL || class == CLASS_OPTIONAL || class == CLASS_TOLERATED))
    return ACTION_SKIP;
  // RISC-V leaves differences between labels to the linker. Each half means the local definition.
  if (class == CLASS_PREEMPTIBLE && (base == BASE_IN_PAGE || base == BASE_MARKER))
    return ACTION_DIRECT;
  if (is_bound_by_loader(class))
    return base == BASE_SECTION ? ACTION_ERROR_NEEDS_PIC
                                : plan_import_address(base, class, is_writable, traits);
  if (measures_absolute(base, class, traits))
    return ACTION_ERROR_ABSOLUTE;
  if (class == CLASS_NULL && traits.puts_null_at_place &&
      (reloc_base_is_place(base) || base == BASE_PAGE))
    return ACTION_CALL_NOTHING;
  if (class >= CLASS_ABSOLUTE)
    return ACTION_DIRECT;

  uint8_t action = class == CLASS_IFUNC ? ACTION_CANONICAL_PLT : ACTION_DIRECT;
  if (traits.is_pic && is_absolute(base))
    action = dynamic_or_error(ACTION_RELATIVE, base, is_writable, traits);
  return class == CLASS_PIECEWISE && action <= ACTION_RELATIVE ? action | ACTION_PIECEWISE : action;
}

// The slot gets the address that code would, and no dynamic relocation.
static uint8_t plan_small_slot(enum symbol_class class, struct link_traits traits) {
  uint8_t action = plan_address(BASE_SMALL_AREA, class, false, traits);
  return (action & ACTION_MASK) < ACTION_ERROR_UNDEFINED ? ACTION_SMALL_SLOT : action;
}

// A signed pointer is always left to the loader, so an import needs no copy and no canonical PLT
// entry for it.
static uint8_t plan_signed(enum reloc_base base, enum symbol_class class, bool is_writable,
                           struct link_traits traits) {
  if (class == CLASS_NULL)
    return ACTION_CLEAR;
  bool is_fixed = class == CLASS_ABSOLUTE || class == CLASS_ASSIGNED_ABSOLUTE;
  uint8_t action = dynamic_or_error(is_bound_by_loader(class)   ? ACTION_SYMBOLIC
                                    : is_fixed && traits.is_pic ? ACTION_SIGNED_ABSOLUTE
                                                                : ACTION_SIGNED,
                                    base, is_writable, traits);
  return class == CLASS_PIECEWISE && action == ACTION_SIGNED ? action | ACTION_PIECEWISE : action;
}

// The size of a symbol is that of the definition which the loader finds. A program's code makes do
// with the size at link time, as a copy does, and so needs no text relocation.
static uint8_t plan_size(enum symbol_class class, bool is_writable, struct link_traits traits) {
  if (!is_bound_by_loader(class) || (!traits.is_shared && !(is_writable && is_import(class))))
    return ACTION_SIZE;
  return dynamic_or_error(ACTION_SYMBOLIC, BASE_WORD, is_writable, traits);
}

static uint8_t plan_local_exec(enum reloc_base base, enum symbol_class class, bool is_writable,
                               struct link_traits traits) {
  if (class == CLASS_NULL || (!traits.is_shared && class != CLASS_TLS_IMPORTED))
    return ACTION_TP_OFFSET;
  enum reloc_action action = is_bound_by_loader(class) ? ACTION_SYMBOLIC : ACTION_BLOCK_OFFSET;
  return base == BASE_WORD ? dynamic_or_error(action, base, is_writable, traits)
                           : ACTION_ERROR_LOCAL_EXEC;
}

// An executable's own TLS block is at a known offset from the thread pointer, and so are the blocks
// of the libraries that it starts with, once they are loaded. So executables relax the general
// models ("ELF Handling For Thread-Local Storage").
static uint8_t plan_tls(enum reloc_subject subject, enum reloc_base base, enum symbol_class class,
                        bool is_writable, struct link_traits traits) {
  if (subject == SUBJECT_TP_OFFSET)
    return plan_local_exec(base, class, is_writable, traits);
  // Two words of data may make up the argument of __tls_get_addr, as two GOT slots do.
  bool is_in_pair =
      subject == SUBJECT_TLS_MODULE || (subject == SUBJECT_DTP_OFFSET && base == BASE_WORD);
  if (is_in_pair && is_bound_by_loader(class))
    return dynamic_or_error(ACTION_SYMBOLIC, base, is_writable, traits);
  if (subject == SUBJECT_TLS_MODULE)
    return traits.is_shared ? dynamic_or_error(ACTION_OWN_MODULE, base, is_writable, traits)
                            : ACTION_TLS_MODULE;
  if (subject == SUBJECT_DTP_OFFSET)
    return class == CLASS_TLS_IMPORTED ? ACTION_ERROR_LOCAL_DYNAMIC : ACTION_DTP_OFFSET;
  if (subject == SUBJECT_GOT_DTP_OFFSET)
    return ACTION_GOT_DTP_OFFSET;
  // No relocation marks the call of a signed descriptor, so it cannot be relaxed.
  if (subject == SUBJECT_SIGNED_TLS_DESC)
    return ACTION_SIGNED_TLS_DESC;

  bool is_preemptible = is_bound_by_loader(class);
  enum reloc_action relaxed = ACTION_RELAX_LD_TO_LE;
  if (subject == SUBJECT_GOT_TP_OFFSET)
    relaxed = is_preemptible ? ACTION_GOT_TP_OFFSET : ACTION_RELAX_IE_TO_LE;
  else if (subject == SUBJECT_GOT_TLS_INDEX)
    relaxed = is_preemptible ? ACTION_RELAX_GD_TO_IE : ACTION_RELAX_GD_TO_LE;
  else if (subject == SUBJECT_GOT_TLS_DESC && class == CLASS_OPTIONAL &&
           traits.keeps_weak_descriptors)
    relaxed = ACTION_GOT_TLS_DESC;
  else if (subject == SUBJECT_GOT_TLS_DESC)
    relaxed = is_preemptible ? ACTION_RELAX_DESC_TO_IE : ACTION_RELAX_DESC_TO_LE;
  uint8_t action = traits.is_shared ? reloc_action_unrelaxed(relaxed) : relaxed;
  if (!traits.is_pic || !is_absolute(base) || action == ACTION_RELAX_IE_TO_LE)
    return action;
  // The field holds the absolute address of a GOT slot, which moves with the image.
  return action == ACTION_GOT_TP_OFFSET
             ? dynamic_or_error(ACTION_RELATIVE_TP_SLOT, base, is_writable, traits)
             : ACTION_ERROR_NEEDS_PIC;
}

uint8_t reloc_plan(enum reloc_subject subject, enum reloc_base base, enum symbol_class class,
                   bool is_writable, struct link_traits traits) {
  if (subject == SUBJECT_NONE)
    return ACTION_SKIP;
  if (subject == SUBJECT_GOT_BASE)
    return ACTION_GOT_BASE;
  if (class == CLASS_UNDEFINED)
    return ACTION_ERROR_UNDEFINED;
  if (class == CLASS_DISCARDED)
    return ACTION_ERROR_DISCARDED;
  if (subject == SUBJECT_SIZE)
    return plan_size(class, is_writable, traits);

  bool is_tls =
      class == CLASS_TLS_LOCAL || class == CLASS_TLS_PREEMPTIBLE || class == CLASS_TLS_IMPORTED;
  if (subject >= SUBJECT_TP_OFFSET) {
    // An undefined symbol need not have STT_TLS, and local-dynamic's module slot ignores the
    // symbol.
    bool may_be_tls = is_tls || class == CLASS_NULL || class == CLASS_OPTIONAL ||
                      class == CLASS_TOLERATED || subject == SUBJECT_GOT_TLS_MODULE;
    return may_be_tls ? plan_tls(subject, base, class, is_writable, traits)
                      : ACTION_ERROR_TLS_MISMATCH;
  }
  if (is_tls)
    return ACTION_ERROR_TLS_MISMATCH;

  switch (subject) {
  case SUBJECT_CALL:
    if (is_bound_by_loader(class) || class == CLASS_IFUNC)
      return ACTION_PLT;
    if (class == CLASS_NULL)
      return ACTION_CALL_NOTHING;
    if (measures_absolute(base, class, traits))
      return ACTION_ERROR_ABSOLUTE;
    return class == CLASS_PIECEWISE ? ACTION_DIRECT | ACTION_PIECEWISE : ACTION_DIRECT;
  case SUBJECT_GOT:
    if (traits.is_pic && is_absolute(base))
      return ACTION_ERROR_NEEDS_PIC;
    return class == CLASS_LOCAL && traits.relaxes_got ? ACTION_RELAX_GOT : ACTION_GOT;
  case SUBJECT_SMALL_SLOT:
    return plan_small_slot(class, traits);
  case SUBJECT_SIGNED:
    return plan_signed(base, class, is_writable, traits);
  case SUBJECT_SIGNED_GOT:
    return ACTION_SIGNED_GOT;
  case SUBJECT_PLT_SLOT:
    // A function that needs no PLT entry has its address in the GOT instead.
    return is_bound_by_loader(class) || class == CLASS_IFUNC ? ACTION_PLT_SLOT : ACTION_GOT;
  default:
    return plan_address(base, class, is_writable, traits);
  }
}
