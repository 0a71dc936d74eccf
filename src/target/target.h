// All that the core knows of a machine. A hook is called for a section or a table, never for a
// relocation, and may run concurrently with itself. An optional hook is NULL when not needed.
#pragma once

#include "target/code_order.h"
#include "target/data_abi.h"
#include "target/gateway_abi.h"
#include "target/plt_abi.h"
#include "target/reach_abi.h"
#include "target/reloc_abi.h"
#include "target/restate.h"
#include "target/section_abi.h"
#include "target/shrink.h"
#include "target/signing_abi.h"
#include "target/thunk.h"
#include "target/tls_abi.h"

// Memory tagging: how objects list the variables to be tagged, and how the loader is told.
struct memtag_abi {
  uint32_t granule_size;
  uint32_t list_type, table_type; // Of sections, in objects and in the output.
  uint32_t mode_tag, heap_tag, stack_tag, table_tag, table_size_tag;
};

// See scan/split_stack.h.
struct split_stack_abi {
  // Rewrites the start of a function so that it always calls __morestack. False if it has no check.
  bool (*fail_check)(uint8_t *code, size_t size);
  const char *frameless_prefix; // Optional. Starts the names of helpers that need no stack.
};

// The target's machine in another class or byte order, which messages refuse by name.
struct refused_variant {
  const char *name, *emulation;
  struct elf_format format;
};

// Routines that compilers call, and that the ABI leaves to the linker to supply. They are one block
// of code that works at any address, and an output that calls any has them all.
struct routines_abi {
  uint32_t size, count;
  // Gives the name of routine `number`, and returns its offset in the block.
  uint32_t (*describe)(uint32_t number, char *name, size_t name_size);
  void (*write)(uint8_t *bytes);
  const char *option,
      *negation; // What asks for them even under -r, and what leaves them undefined.
};

struct target {
  const char *name;              // For messages: "x86-64".
  const char *const *emulations; // For -m; the last is NULL.
  const char *format_name;       // For OUTPUT_FORMAT: "elf64-x86-64".
  // Globs for its names in OUTPUT_ARCH, and for bitcode's triples or their first part. The usual
  // name is first, and NULL last.
  const char *const *architectures;
  // Optional. Globs for the target-specific options that it takes; the last is NULL.
  const char *const *options;
  const struct refused_variant *refused_variants; // Optional. The last is zeroed.
  const char *triple;                             // Names the multiarch library directories.
  const char *library_suffix; // Optional. Follows /lib in a 32-bit target's own directories.
  uint16_t machine;
  struct elf_format format;
  bool has_addends; // Whether the output's relocations are RELA.
  uint64_t image_base, max_page_size, common_page_size;
  const char *dynamic_linker;
  uint8_t entry_mode_bit; // What --thumb-entry sets in the entry's address, or zero.

  struct reloc_abi relocs;
  struct dynamic_reloc_types dynamic;
  struct got_abi got;
  struct plt_abi plt;
  struct tls_abi tls;
  struct small_data_abi small_data;
  struct section_abi sections;
  struct script_additions script;
  struct attributes_abi attributes;
  // These are optional.
  const struct shrink_abi *shrink;
  const struct thunk_abi *thunks;
  const struct routines_abi *routines;
  const struct reach_abi *reach;
  const struct erratum_abi *errata[ERRATUM_LIMIT];
  const struct split_stack_abi *split_stack;
  const struct memtag_abi *memtag;
  const struct signing_abi *signing;
  const struct gateway_abi *gateways;
  const struct code_order_abi *code_order;
};

// NULL for a type that the target does not know.
static inline const struct reloc_type *target_reloc_type(const struct target *target,
                                                         uint32_t number) {
  return number < target->relocs.type_count && target->relocs.types[number].name
             ? &target->relocs.types[number]
             : NULL;
}

// The format in which a word is a slot of the GOT or the PLT.
static inline struct elf_format target_got_format(const struct target *target) {
  struct elf_format format = target->format;
  format.is_64_bit |= target->got.is_wide;
  return format;
}

static inline unsigned target_got_word_size(const struct target *target) {
  return elf_word_size(target_got_format(target));
}

// The format in which a word is one of .hash.
static inline struct elf_format target_hash_format(const struct target *target) {
  return (struct elf_format){target->sections.has_wide_hash, target->format.is_big_endian};
}

static inline struct str target_got_symbol(const struct target *target) {
  return target->got.base_symbol ? str_from(target->got.base_symbol) : STR("_GLOBAL_OFFSET_TABLE_");
}

static inline bool target_puts_addend_in_slot(const struct target *target,
                                              const struct elf_reloc *reloc) {
  return target->got.puts_addend_in_slot && reloc->addend && target->got.puts_addend_in_slot(reloc);
}

// The targets of this build, in the order in which they are tried; the last is NULL.
typedef const struct target *const *target_list;
