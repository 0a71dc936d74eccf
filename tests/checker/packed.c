#include "packed.h"

// An even word is an address. An odd one is a bitmap of the words that follow the last.
bool unpack_relr(const struct file *file, struct cursor table, reloc_visitor *visit,
                 void *context) {
  Elf64_Rela reloc = {.r_info = file->machine->relative};
  for (bool has_address = false; has_more(&table); has_address = true) {
    uint64_t entry = take_word(&table);
    if (!(entry & 1)) {
      reloc.r_offset = entry;
      visit(context, reloc);
      continue;
    }
    if (!has_address)
      return false;
    for (unsigned bit = 1; bit < 8 * table.word_size; bit++) {
      reloc.r_offset += table.word_size;
      if (entry >> bit & 1)
        visit(context, reloc);
    }
  }
  return !table.has_failed;
}

// After "APS2" come signed LEB128 numbers: the count, the first offset, and groups, whose flags say
// which fields their members share.
bool unpack_android(const struct file *file, struct cursor table, bool has_addends,
                    reloc_visitor *visit, void *context) {
  enum { SAME_INFO = 1, SAME_STEP = 2, SAME_ADDEND = 4, HAS_ADDENDS = 8 };
  if (take(&table, 4).has_failed || memcmp(table.bytes, "APS2", 4) != 0)
    return false;
  uint64_t left = take_leb128(&table, true), addend = 0;
  Elf64_Rela reloc = {.r_offset = take_leb128(&table, true)};
  // Each relocation has a word of the file as its place.
  if (left > file->bytes.size)
    return false;
  while (left && !table.has_failed) {
    uint64_t count = take_leb128(&table, true), flags = take_leb128(&table, true);
    if (!count || count > left || (flags & HAS_ADDENDS && !has_addends))
      return false;
    uint64_t step = flags & SAME_STEP ? take_leb128(&table, true) : 0;
    uint64_t info = flags & SAME_INFO ? take_leb128(&table, true) : 0;
    if (!(flags & HAS_ADDENDS))
      addend = 0;
    else if (flags & SAME_ADDEND)
      addend += take_leb128(&table, true);
    for (left -= count; count && !table.has_failed; count--) {
      reloc.r_offset =
          wrap(file, reloc.r_offset + (flags & SAME_STEP ? step : take_leb128(&table, true)));
      reloc.r_info =
          widen_reloc_info(table.word_size, flags & SAME_INFO ? info : take_leb128(&table, true));
      if (flags & HAS_ADDENDS && !(flags & SAME_ADDEND))
        addend += take_leb128(&table, true);
      reloc.r_addend = (int64_t)addend;
      visit(context, reloc);
    }
  }
  return !table.has_failed;
}
