// SFrame, versions 1 to 3. A stack tracer reads one header, and searches the index that follows it.
#include "checks.h"

enum { MAGIC = 0xdee2, IS_SORTED = 1, COUNTS_FROM_ENTRY = 4, REPEATS_ROWS = 0x10 };

struct function {
  uint64_t start, size, row_count;
  unsigned info;
  struct cursor rows;
};

// The start is left as it is stored.
static struct function take_function(struct cursor *index, struct cursor rows, unsigned version) {
  struct function function = {.start = take_signed(index, version == 3 ? 8 : 4)};
  function.size = take_number(index, 4);
  function.rows = slice_from(rows, take_number(index, 4));
  // Version 3 moved the other fields to before the rows.
  struct cursor *fields = version == 3 ? &function.rows : index;
  function.row_count = take_number(fields, version == 3 ? 2 : 4);
  function.info = take_number(fields, 1);
  take(fields, version == 1 ? 0 : version == 2 ? 3 : 2);
  return function;
}

static bool are_rows_sound(struct function *function) {
  uint64_t last_start = 0;
  if ((function->info & 0xf) > 2)
    return false;
  for (uint64_t i = 0; i < function->row_count && !function->rows.has_failed; i++) {
    uint64_t start = take_number(&function->rows, 1U << (function->info & 0xf));
    unsigned info = take_number(&function->rows, 1);
    take(&function->rows, (info >> 1 & 0xf) << (info >> 5 & 3));
    if (start < last_start || (start > function->size && !(function->info & REPEATS_ROWS)))
      return false;
    last_start = start;
  }
  return !function->rows.has_failed;
}

void check_sframe(const struct file *file) {
  const Elf64_Shdr *section = find_named_section(file, ".sframe");
  if (!section || !section_contents(file, section).size)
    return;
  struct cursor header = section_contents(file, section);
  unsigned magic = take_number(&header, 2), version = take_number(&header, 1),
           flags = take_number(&header, 1);
  take(&header, 3); // The ABI and its fixed offsets.
  uint64_t extra_size = take_number(&header, 1), function_count = take_number(&header, 4);
  uint64_t rows_left = take_number(&header, 4), rows_size = take_number(&header, 4);
  uint64_t index_offset = take_number(&header, 4), rows_offset = take_number(&header, 4);
  take(&header, extra_size);
  if (!REQUIRE(file, SFRAME, !header.has_failed && magic == MAGIC && version >= 1 && version <= 3,
               "the header is unknown"))
    return;
  static const unsigned entry_sizes[] = {0, 17, 20, 16};
  struct cursor index =
      slice(header, header.at + index_offset, function_count * entry_sizes[version]);
  struct cursor rows = slice(header, header.at + rows_offset, rows_size);
  if (!REQUIRE(file, SFRAME, !index.has_failed && !rows.has_failed, "the table is cut short"))
    return;
  REQUIRE(file, SFRAME, header.size - (header.at + rows_offset + rows_size) < 8,
          "something follows the first table");
  REQUIRE(file, SFRAME, flags & IS_SORTED || function_count < 2,
          "the table is not marked as sorted");

  uint64_t last_start = 0;
  while (has_more(&index)) {
    uint64_t base =
        section->sh_addr + (flags & COUNTS_FROM_ENTRY ? header.at + index_offset + index.at : 0);
    struct function function = take_function(&index, rows, version);
    uint64_t start = wrap(file, base + function.start);
    REQUIRE(file, SFRAME, is_loaded(file, start, function.size, file->is_paged ? PF_X : 0),
            HEX " is not code", start);
    REQUIRE(file, SFRAME, start >= last_start, HEX " is out of order", start);
    if (!REQUIRE(file, SFRAME, function.row_count <= rows_left && are_rows_sound(&function),
                 "the rows of " HEX " are malformed", start))
      return;
    rows_left -= function.row_count;
    last_start = start;
  }
}
