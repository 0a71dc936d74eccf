// The sections that the linker makes. Each is an input section like any other, matched by name,
// and its id is its number here. One that stays empty is left out of the output.
#pragma once

#include <stdint.h>

enum synthetic_id {
  SECTION_NONE, // No section has id 0.
  SYNTHETIC_INTERP,
  SYNTHETIC_PROPERTY_NOTE,
  SYNTHETIC_BUILD_ID,
  SYNTHETIC_MEMTAG_NOTE,
  SYNTHETIC_MEMTAG_TABLE,
  SYNTHETIC_PACKAGE_NOTE,
  SYNTHETIC_SYSV_HASH,
  SYNTHETIC_GNU_HASH,
  SYNTHETIC_DYNSYM,
  SYNTHETIC_DYNSTR,
  SYNTHETIC_VERSYM,
  SYNTHETIC_VERDEF,
  SYNTHETIC_VERNEED,
  SYNTHETIC_DYNAMIC_RELOCS,
  SYNTHETIC_RELR,
  SYNTHETIC_PLT_RELOCS,
  SYNTHETIC_IFUNC_RELOCS, // Only in a static executable, whose start-up code applies them.
  SYNTHETIC_EH_FRAME_HDR,
  SYNTHETIC_PLT,
  SYNTHETIC_PLT_STUBS,
  SYNTHETIC_IFUNC_PLT,
  SYNTHETIC_COPIES_RELRO,
  SYNTHETIC_DYNAMIC,
  SYNTHETIC_GOT,
  SYNTHETIC_PLT_SLOTS,
  SYNTHETIC_IFUNC_SLOTS,
  SYNTHETIC_COPIES,
  SYNTHETIC_COMMENT,
  SYNTHETIC_GDB_INDEX,  // Holds a place until the rest of the output has been written.
  SYNTHETIC_STACK_NOTE, // Only in relocatable output, and always empty.
  SYNTHETIC_ATTRIBUTES, // The target's merged build attributes.
  // These three are not matched by rules: each is an output section of its own, at the end.
  SYNTHETIC_SYMTAB,
  SYNTHETIC_SYMTAB_INDICES,
  SYNTHETIC_STRTAB,
  SYNTHETIC_COUNT,
};

struct synthetic_header {
  const char *name;
  uint32_t type, flags;
  uint32_t alignment, entry_size;
};
