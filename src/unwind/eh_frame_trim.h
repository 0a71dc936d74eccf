// Shrinks .eh_frame to the FDEs of live functions, one copy of each CIE that they use, and one
// terminator.
#pragma once

#include "model/chunks.h"
#include "plan/match.h"
#include "unwind/eh_frame.h"

// Only GNU ld's image has any but the first: see gnu_frames.h.
enum frame_treatment {
  FRAME_TRIMMED,
  FRAME_COPIED, // Every record stays. Those of dead functions get zeros for their addresses.
  FRAME_DROPPED,
};

// Marks a record in `is_kept` that is only copied. The scan has not seen its relocations.
enum { KEPT_UNSCANNED = 2 };

// What is left of one input section.
struct trimmed_frame {
  const struct eh_section *input;
  const uint8_t *is_kept; // By record.
  struct offset_map map;  // Each record is a piece. A repeated CIE has the home of the first.
  enum frame_treatment treatment;
  const uint32_t *record_sizes; // In the output. NULL if they are those of the input.
  uint32_t fde_count;
  uint32_t records_size;            // The terminator may follow.
  const struct trimmed_frame *next; // In the same file.
};

struct cie_place {
  struct trimmed_frame *section;
  uint32_t number;
};

// A CIE, and the equal, earlier one that replaces it.
struct duplicate_cie {
  struct cie_place dropped, kept;
};

struct trimmed_frames {
  const struct trimmed_frame *const *by_file;
  uint64_t fde_count;
  uint32_t last_id; // The last .eh_frame in the output; 0 if there is none.
  VEC(struct duplicate_cie) duplicates;
  bool is_wide; // See wide_records.h.
};

const struct trimmed_frames *eh_frames_trim(const struct env *env,
                                            const struct symbol_table *symbols,
                                            const struct matches *matches,
                                            const struct eh_frames *frames, struct chunks *chunks);

// Gives the records their wide form. Returns false, and changes nothing, if one cannot have it.
bool eh_frames_widen(const struct env *env, struct trimmed_frames *frames, struct chunks *chunks);

// For a section with OWNER_EH_FRAME.
static inline const struct trimmed_frame *trimmed_frame_of(const struct trimmed_frames *frames,
                                                           const struct section_table *sections,
                                                           uint32_t section_id) {
  const struct trimmed_frame *frame = frames->by_file[sections->items[section_id].file_id];
  while (frame->input->section_id != section_id)
    frame = frame->next;
  return frame;
}
