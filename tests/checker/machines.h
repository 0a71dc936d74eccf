// What the psABIs say of each machine.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct machine {
  uint16_t number;
  bool is_32_bit_variant; // It stands for the machine before it, in ELF32 files.
  unsigned instruction_alignment;
  uint64_t largest_page_size;
  bool has_wide_hash; // In an ELF64 file, the words of .hash have 8 bytes.
  // The mark in st_other of a function that lazy binding would break, and the tag that announces
  // it.
  uint8_t variant_call_mark;
  int64_t variant_call_tag;
  // Types of dynamic relocation. Zero stands for none, and ends a list.
  uint32_t relative, irelative, copy, jump_slot, tls_descriptor;
  uint32_t thread_local[8], others[16];
  // The types that sign their results. Each is followed by the plain type that it is otherwise
  // like.
  uint32_t signed_types[12];
};

// A machine that is not known has the number EM_NONE, and its relocations' types are not judged.
const struct machine *machine_find(uint16_t number, bool is_32_bit);

// The plain type that one which signs is like, or zero if `type` does not sign.
uint32_t machine_unsigned_type(const struct machine *machine, uint32_t type);

bool machine_is_thread_local(const struct machine *machine, uint32_t type);
bool machine_is_dynamic(const struct machine *machine, uint32_t type);
