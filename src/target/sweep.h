// GNU ld does not take every short form that would fit. It sweeps over the code in the order of the
// script, and shortens a site for good if that seems safe from the addresses of the moment, some of
// which are out of date. To make the same image, the core sweeps likewise (relax/sweeps.h), and the
// target says what seems safe.
#pragma once

#include "target/shrink.h"

// A relocation's symbol, as the sweep finds it.
struct sweep_subject {
  uint64_t addr; // With the addend. For a thread-local symbol, the offset from the thread pointer.
  uint64_t size;
  uint32_t output_id; // 0 if it is absolute or missing.
  uint64_t output_alignment;
  uint8_t type;
  bool is_local, is_missing;
  bool is_in_code, is_merged;
};

// A relocation's place.
struct sweep_place {
  uint64_t addr;
  const struct shrink_site *site; // NULL if it starts none.
  uint8_t *form;                  // An index into the site's forms, or their count for none yet.
  bool had_form;                  // Before this sweep.
};

// One section of code. Its bytes do not move until the target has seen all of it.
struct sweep_job {
  struct shrink_job code;
  const struct sweep_place *places; // One for each relocation.
  uint32_t output_id;
  uint64_t output_alignment;
  const struct sweep_subject *small_data; // The target's small-data symbol; NULL if it is not used.
  uint64_t greatest_alignment;            // Of any output section.
  bool has_relro;
  bool is_first;            // No sweep has seen the section before.
  bool has_trimmed_padding; // Before that, all padding has the size that the assembler gave it.
  struct sweep_subject (*subject_of)(const struct sweep_job *job, size_t index);
  const void *context;
};
