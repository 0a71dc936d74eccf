// ARM's index of exception tables. An entry covers all code from its address to the next entry's.
#include "checks.h"

enum { ENTRY_SIZE = 8, CANNOT_UNWIND = 1 };

static bool is_offset(uint32_t word) {
  return !(word >> 31);
}

static uint32_t follow(uint32_t place, uint32_t word) {
  return place + sign_extend(word, 31);
}

static void check_index(const struct file *file, const Elf64_Phdr *segment) {
  struct cursor entries = slice(file->bytes, segment->p_offset, segment->p_filesz);
  if (!REQUIRE(file, EXIDX, entries.size % ENTRY_SIZE == 0 && segment->p_vaddr % 4 == 0,
               "the index is misaligned, or ends inside an entry"))
    return;
  uint32_t last_start = 0, last_action = CANNOT_UNWIND;
  while (has_more(&entries)) {
    uint32_t place = segment->p_vaddr + entries.at;
    uint32_t offset = take_number(&entries, 4), action = take_number(&entries, 4);
    uint32_t start = follow(place, offset) & ~1U;
    // An entry that only ends the one before may be just past the code.
    REQUIRE(file, EXIDX, is_offset(offset) && is_loaded(file, start, 0, file->is_paged ? PF_X : 0),
            "the entry at %#x describes %#x, which is not code", place, start);
    REQUIRE(file, EXIDX, start >= last_start, "the entry at %#x is out of order", place);
    if (action != CANNOT_UNWIND && is_offset(action))
      REQUIRE(file, EXIDX,
              action % 4 == 0 && memory_from(file, follow(place + 4, action)).size >= 4,
              "the entry at %#x has no table", place);
    last_start = start;
    last_action = action;
  }
  REQUIRE(file, EXIDX, last_action == CANNOT_UNWIND, "the last entry covers all that follows %#x",
          last_start);
}

void check_exidx(const struct file *file) {
  for (size_t i = 0; i < file->segment_count && file->header.e_machine == EM_ARM; i++)
    if (file->segments[i].p_type == PT_ARM_EXIDX)
      check_index(file, &file->segments[i]);
}
