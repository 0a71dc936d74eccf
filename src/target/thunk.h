// What a target says about thunks: which branches need one, and the code. See relax/thunks.h.
//
// Veneers are placed like thunks. Each holds an instruction that would trip a processor's erratum
// at its own address.
#pragma once

#include "target/apply_job.h"

struct arena;
struct options;

// Every thunk and veneer starts at a multiple of this, and the code after it moves by one too. So
// code stays aligned even if its section does not say that it must be.
enum { THUNK_ALIGNMENT = 4 };

// A type of relocation that may be led through a thunk. Its base is the place.
struct branch_type {
  uint32_t type;
  // Whether it may need a thunk at any distance, as to change the instruction set. Other types are
  // looked at only if the code spans more than their row's range.
  bool is_always_routed;
  uint32_t routing_features; // The same, if the output has any of these.
  bool is_data;              // A distance in a table, which may lie in any section.
  bool is_routed_on_request; // Only in sections for which `refine` has set `wants_thunks`.
};

// One such relocation, whose action is ACTION_DIRECT, ACTION_PLT, ACTION_RELAX_GOT or one of the
// target's own.
struct branch {
  const struct elf_reloc *reloc;
  enum reloc_action action;
  const uint8_t *bytes;   // The whole input section.
  uint64_t addr;          // Of the place.
  uint64_t subject;       // The symbol's value, or for ACTION_PLT the address of its PLT entry.
  uint8_t symbol_type;    // STT_FUNC and the like.
  bool is_in_section;     // Whether the symbol is in an input section.
  uint64_t routines_addr; // If the symbol is among the target's `routines`, their start.
  bool is_routine;
  uint64_t got_addr; // The GOT's base, or zero if the output has none.
  // Whether the subject plus the addend, less the place, is within the row's range.
  bool is_in_range;
  bool is_pic;
  uint32_t section_flags;
  uint32_t output_flags; // e_flags.
  uint32_t features;     // The output's feature_bits.
  const struct options *options;
};

// A route through a thunk. Branches that agree on the symbol, `kind` and `addend` share a thunk.
struct detour {
  uint32_t kind;  // An index into `kinds`.
  int64_t addend; // The thunk leads to the subject plus this.
  // The branch is stored as by ACTION_DIRECT, or ACTION_RELAX_GOT if it had that, with the thunk's
  // entry for its symbol and this for its addend.
  int64_t branch_addend;
  uint8_t action;           // Optional. One of the target's own, to store the branch with instead.
  struct reloc_range reach; // Optional. The branch's range, if the processor has less than the row.
  const char *refusal;      // Optional. Why no thunk can help, with the remedy.
};

// A mapping symbol, such as $t, which tells code from data or one instruction set from another.
struct thunk_mark {
  const char *name;
  uint32_t offset;
};

enum { THUNK_MAX_MARKS = 3 };

struct thunk_kind {
  uint32_t size;
  uint32_t entry_offset; // From its first byte to its symbol's value, such as a mode bit.
  // `addr` is that of `bytes`. Returns false if the destination is beyond the thunk's own reach.
  bool (*write)(uint8_t *bytes, uint64_t addr, uint64_t destination);
  struct thunk_mark marks[THUNK_MAX_MARKS]; // Optional.
  bool counts_from_got;                     // `write` is given the destination less the GOT's base.
  bool needs_landing_pad; // It works only with one, whatever the code at the destination.
};

// What relax/gnu_thunks.h needs to put thunks where GNU ld does.
struct gnu_thunk_abi {
  uint32_t features;     // It serves only the outputs that have all of these.
  uint32_t group_size;   // How much code shares an island, unless --stub-group-size says. Zero if
                         // each section has its own.
  uint32_t alignment;    // Of an island.
  uint32_t first_serial; // See relax/gnu_serials.h.
  // By kind: its number in the names of GNU ld's stubs. Zero for one that GNU ld lacks. NULL if
  // its names have no such number.
  const uint8_t *kind_numbers;
  // The thunks have no names: branches to one place share one, and they come in the order of use.
  bool is_unnamed;
  // If not zero, an island has this much room for each thunk, which is padded to `alignment`.
  uint32_t thunk_room;
  // Optional. The code that starts an island of `size` bytes.
  uint32_t header_size;
  void (*write_header)(uint8_t *bytes, uint32_t size);
};

// An instruction that computes an address out of its reach can jump to a thunk of its own instead,
// which computes it and jumps back. Unlike a slot of the GOT, that needs no dynamic relocation.
struct address_thunk_abi {
  uint32_t kind; // Its `write` is not used.
  // `field` is the relocation's place in the input, and `field_addr` its address in the output.
  // `subject` is the symbol plus the addend. Returns false if the way back is too long.
  bool (*write)(uint8_t *bytes, uint64_t addr, const uint8_t *field, uint64_t field_addr,
                uint64_t subject);
  // Turns the instruction, now in the output, into the jump.
  void (*divert)(uint8_t *field, uint64_t field_addr, uint64_t thunk_addr);
};

struct thunk_abi {
  const struct branch_type *branch_types;
  uint32_t branch_type_count;
  const struct thunk_kind *kinds;
  // Returns false if the branch needs no thunk, or can have none. Alone among the hooks it is
  // called for single relocations, but not in a link that is too small to need it.
  bool (*route)(const struct branch *branch, struct detour *detour);
  // Optional. Whether a thunk may not jump to this input code, in an output with these features.
  // It then leads to a thunk of `landing_pad_kind`, within the range of `landing_pad_branch`
  // of the destination.
  bool (*needs_landing_pad)(const uint8_t *bytes, uint64_t size, uint32_t features);
  uint32_t landing_pad_kind, landing_pad_branch;
  // Optional. One of `kinds`: a plain jump that reaches as far as any branch does. It is used in
  // place of the routed kind wherever some code lies within the reach of both ends.
  const struct thunk_kind *relay;
  const struct address_thunk_abi *address; // For a target that gives REMEDY_ADDRESS_THUNK.
  const struct gnu_thunk_abi *gnu;         // Optional.
};

enum { ERRATUM_LIMIT = 2 }; // For one target.

// How GNU ld's image avoids an erratum: see relax/gnu_veneers.h.
struct gnu_erratum_abi {
  uint32_t (*find)(const uint8_t *bytes, uint64_t size);
  // Optional. Cures the sequence in place if it can, given the instruction that would be moved. The
  // veneer is still written.
  bool (*cure)(uint8_t *bytes, uint64_t addr);
  // Islands are then whole pages, and a veneer's follows its own section, not the group.
  bool keeps_page_offsets;
  // GNU ld's name for the erratum's veneer number `number`, for an instruction at `offset`.
  const char *(*name)(struct arena *arena, uint32_t number, uint32_t file_serial,
                      uint32_t section_serial, uint64_t offset);
};

// An erratum that sequences starting in some window at the end of each page can trip.
struct erratum_abi {
  const char *option, *negation; // What asks for the fix, and what cancels that.
  uint32_t default_features;     // An output with any of these gets the fix unasked.
  uint32_t page_size;
  uint32_t window_size; // How many bytes at a page's end a sequence can start in.
  uint32_t window_step; // From one such start to the next.
  // Looks at `size` bytes of input. Returns the offset of the instruction to move, or 0 if the
  // sequence is harmless however it is relocated.
  uint32_t (*find)(const uint8_t *bytes, uint64_t size);
  // The prefixes of the mapping symbols that begin the affected kind of code, and of those that
  // begin data or another instruction set. other_marks[1] is optional.
  const char *mapping_symbol, *other_marks[2];
  // Optional, for instructions of several sizes. Whether the one that `find` chose really starts
  // `offset` bytes into the code at `bytes`.
  bool (*confirm)(const uint8_t *bytes, uint64_t offset);
  // Optional. Whether that instruction, now relocated, really needs its veneer.
  bool (*is_harmful)(const uint8_t *bytes, uint64_t addr);
  uint32_t veneer_size;  // A multiple of THUNK_ALIGNMENT that divides the page.
  bool needs_other_page; // Whether a veneer in the instruction's own page would not help.
  uint32_t branch_type;  // Whose range a veneer must be within.
  // Moves the relocated instruction at `bytes` to its veneer.
  void (*move)(uint8_t *bytes, uint64_t addr, uint8_t *veneer, uint64_t veneer_addr);
  const struct gnu_erratum_abi *gnu; // Optional.
};
