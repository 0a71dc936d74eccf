// The outline of debug information. In an object, relocations have yet to complete it.
#include "checks.h"

static struct cursor contents_of(const struct file *file, const char *name) {
  const Elf64_Shdr *section = find_named_section(file, name);
  return section && !(section->sh_flags & SHF_COMPRESSED) ? section_contents(file, section)
                                                          : slice(file->bytes, 0, 0);
}

static void check_units(const struct file *file, const char *name) {
  for (struct cursor units = contents_of(file, name); has_more(&units);) {
    uint64_t offset = units.at;
    struct cursor unit = take_unit(&units);
    uint64_t version = take_number(&unit, 2);
    if (!REQUIRE(file, DEBUG_UNITS, version >= 2 && version <= 5, "%s has no unit at " HEX, name,
                 offset))
      return;
  }
}

// Code that was removed is commonly said to be at zero, which misleads if live code is there too.
static void check_ranges(const struct file *file) {
  if (!is_loaded(file, 0, 1, PF_X))
    return;
  uint64_t end_from_zero = 0, lowest_other = UINT64_MAX;
  for (struct cursor units = contents_of(file, ".debug_aranges"); has_more(&units);) {
    uint64_t offset = units.at;
    struct cursor unit = take_unit(&units);
    uint64_t length_size = units.at - offset - unit.size;
    // A version, the offset of the unit and two sizes are padded to a multiple of a range's size.
    take(&unit,
         round_up(length_size + (length_size == 4 ? 8 : 12), 2 * unit.word_size) - length_size);
    while (has_more(&unit)) {
      uint64_t start = take_word(&unit), size = take_word(&unit);
      if (!start && size > end_from_zero)
        end_from_zero = size;
      else if (start && size && start < lowest_other)
        lowest_other = start;
    }
  }
  REQUIRE(file, DEBUG_RANGES, end_from_zero <= lowest_other,
          "a range from zero covers the code at " HEX, lowest_other);
}

void check_debug(const struct file *file) {
  static const char *const names[] = {".debug_info", ".debug_types", ".debug_line",
                                      ".debug_aranges", ".debug_names"};
  // Without abbreviations, no debugger can read the rest.
  for (size_t i = 0; i < sizeof names / sizeof *names && find_named_section(file, ".debug_abbrev");
       i++)
    check_units(file, names[i]);
  check_ranges(file);
  REQUIRE(file, DEBUG_UNITS,
          !contents_of(file, ".stab").size || find_named_section(file, ".stabstr"),
          ".stab has lost its strings");
}
