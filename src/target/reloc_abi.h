// A target's types of relocation, and its hooks for choosing and applying them.
#pragma once

#include "target/apply_job.h"
#include "target/branch_abi.h"

struct options;

// The types of the relocations that the loader applies. Zero for one that the target lacks.
struct dynamic_reloc_types {
  uint32_t word, relative, irelative, copy, got_slot, plt_slot;
  uint32_t tls_module, tls_dtp_offset, tls_tp_offset, tls_descriptor;
  uint32_t wide_relative; // `relative` for a 64-bit field of a 32-bit file, which is BASE_PATCHED.
};

// A symbol that some types of relocation refer to, whichever one they name.
struct implied_symbol {
  const char *name;
  const uint32_t *types;
  size_t type_count;
};

// A type that the ABI defines but that has no row, or a run of such types.
struct refused_type {
  const char *name;   // In a run, a number follows this, counting from `first_suffix`.
  const char *reason; // Follows the name in the message, and ends with the remedy.
  uint32_t number, run_length, first_suffix;
};

#define REFUSED_FOR_LOADER                                                                         \
  "is for the dynamic loader, and means nothing in an object; check the assembly"
#define REFUSED_AS_OBSOLETE                                                                        \
  "is obsolete and not supported; rebuild the file with a current compiler"
#define REFUSED_AS_PRIVATE                                                                         \
  "belongs to one vendor's tools and is not supported; rebuild the file for the plain ABI"

enum definition_kind {
  DEFINITION_NONE,
  DEFINITION_ABSOLUTE,
  DEFINITION_IN_SECTION, // In an input section of this output, and not an IFUNC.
  DEFINITION_OTHER,
};

// One loaded section, for the target to review the core's plan.
struct refine_job {
  const uint8_t *bytes;
  uint64_t size;
  const struct elf_reloc *relocs; // Types, symbols and fields have been checked.
  uint8_t *actions;
  size_t reloc_count;
  const struct elf_symbol *symbols; // Those of its object.
  // Only for `survey_section`: their count, and the index of the object's own table, or zero.
  uint32_t symbol_count, file_table_index;
  struct elf_format format;
  bool is_pic;
  bool is_code;             // Whether the section is executable.
  uint32_t object_findings; // What `survey_section` returned for its object's sections, ORed.
  uint8_t *wants_thunks; // Set it to have the section's branches routed, however small the output.
  // What the relocation's symbol resolved to, even if the loader could interpose another.
  enum definition_kind (*definition_of)(const struct refine_job *job,
                                        const struct elf_reloc *reloc);
  // The action that the core would give the relocation if it had `type`, which must have a row.
  uint8_t (*plan_as)(const struct refine_job *job, const struct elf_reloc *reloc, uint32_t type);
  // The bits of that definition's st_other above the visibility, which belong to the processor.
  uint8_t (*marks_of)(const struct refine_job *job, const struct elf_reloc *reloc);
  const void *context;
  const struct options *options;
};

static inline void refine_unrelax(const struct refine_job *job, size_t index) {
  job->actions[index] = reloc_action_unrelaxed(job->actions[index]);
}

struct reloc_abi {
  const struct reloc_type *types; // Indexed by number.
  uint32_t type_count;
  const struct refused_type *refused_types; // Optional. The last is zeroed.
  struct implied_symbol implied_symbol;     // Optional.
  const char *base_symbol; // Optional. Its address, or zero, is `target_base_addr` in apply_bases.
  // Whether any PC-relative reference to an undefined weak symbol gets ACTION_CALL_NOTHING.
  bool puts_null_at_place;
  // Optional. In the relocations of a loaded section, replaces the types whose meaning the options
  // or the platform choose. Addends have been read. `has_system_libc` says that the inputs include
  // the C library of an operating system.
  void (*choose_types)(const struct options *options, bool has_system_libc,
                       struct elf_reloc *relocs, size_t count);
  // Optional, for sequences that may span sections. Sees each loaded section of an object, live or
  // not, before any is refined. The job has only bytes, symbols and relocations, all unchecked.
  uint32_t (*survey_section)(const struct refine_job *job);
  // Optional. Called when a plan has a rewrite, or always if `refines_all`. It may undo
  // relaxations, skip the relocations that a rewrite swallows, and give actions of its own.
  void (*refine)(const struct refine_job *job);
  bool refines_all;
  // Optional. Whether a relocation in code is surely on an instruction that reads from its symbol.
  bool (*is_load)(const uint8_t *section, const struct elf_reloc *reloc);
  const struct branch_abi *branches; // Optional. Without it, --icf=safe needs .llvm_addrsig.
  const char *refusal; // The end of the message for ACTION_ERROR_TARGET, with the remedy.
  const char *misfit;  // Optional. Likewise for FAULT_INSTRUCTION.
  void (*apply)(const struct apply_job *job);
  bool pairs_distant_relocs; // Whether `apply` needs all of a section's relocations at once.
  // Optional. Reads the addends of relocations that have none, all of known types and in bounds.
  void (*read_addends)(const uint8_t *bytes, struct elf_reloc *relocs, size_t count);
  // Unless `has_addends`. For -r: stores the addends of the job's relocations, which have been
  // checked, so that read_addends finds them. Reports FAULT_OUT_OF_RANGE if one does not fit.
  void (*write_addends)(const struct apply_job *job);
};
