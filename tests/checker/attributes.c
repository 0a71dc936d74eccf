// Build attributes: the letter A, then a subsection for each vendor. Sections that were joined
// instead of merged have a second A where a length should be.
#include "checks.h"

enum { PROCESSOR_ATTRIBUTES = SHT_LOPROC + 3, MOST_VENDORS = 64 };

enum tag {
  TAG_FILE = 1,
  TAG_SYMBOL = 3,
  TAG_ARM_CPU_RAW_NAME = 4,
  TAG_ARM_CPU_NAME = 5,
  TAG_COMPATIBILITY = 32,
};

// Odd tags have strings and even ones numbers, but vendors have their own ways below 32.
static void skip_attribute(struct cursor *list, const char *vendor) {
  uint64_t tag = take_leb128(list, false);
  bool is_riscv = strcmp(vendor, "riscv") == 0;
  bool is_string = tag & 1 && (tag > TAG_COMPATIBILITY || is_riscv);
  if (strcmp(vendor, "aeabi") == 0)
    is_string |= tag == TAG_ARM_CPU_RAW_NAME || tag == TAG_ARM_CPU_NAME;
  if (!is_string)
    take_leb128(list, false);
  if (is_string || (tag == TAG_COMPATIBILITY && !is_riscv))
    take_string(list);
}

static bool are_scopes_sound(struct cursor scopes, const char *vendor) {
  while (has_more(&scopes)) {
    uint64_t scope = take_number(&scopes, 1), size = take_number(&scopes, 4);
    struct cursor list = take(&scopes, size - 5);
    while (scope == TAG_FILE && has_more(&list))
      skip_attribute(&list, vendor);
    if (scope < TAG_FILE || scope > TAG_SYMBOL || list.has_failed)
      return false;
  }
  return !scopes.has_failed;
}

// AArch64's subsections say whether they are optional, and whether their values are strings.
static bool is_aarch64_list_sound(struct cursor list) {
  uint64_t is_optional = take_number(&list, 1), has_strings = take_number(&list, 1);
  while (has_more(&list)) {
    take_leb128(&list, false);
    if (has_strings)
      take_string(&list);
    else
      take_leb128(&list, false);
  }
  return !list.has_failed && is_optional <= 1 && has_strings <= 1;
}

static bool is_subsection_sound(const struct file *file, struct cursor rest, const char *vendor) {
  static const char *const public_vendors[] = {"aeabi", "gnu", "riscv", "hexagon"};
  if (file->header.e_machine == EM_AARCH64 && strncmp(vendor, "aeabi_", 6) == 0)
    return is_aarch64_list_sound(rest);
  for (size_t i = 0; i < sizeof public_vendors / sizeof *public_vendors; i++)
    if (strcmp(vendor, public_vendors[i]) == 0)
      return are_scopes_sound(rest, vendor);
  return !rest.has_failed;
}

static void check_section(const struct file *file, const Elf64_Shdr *section) {
  if (!section || !section->sh_size)
    return;
  const char *name = section_name(file, section), *vendors[MOST_VENDORS];
  struct cursor contents = section_contents(file, section);
  if (!REQUIRE(file, ATTRIBUTES, take_number(&contents, 1) == 'A', "%s has an unknown format",
               name))
    return;
  for (size_t count = 0; has_more(&contents) && count < MOST_VENDORS; count++) {
    uint64_t offset = contents.at, size = take_number(&contents, 4);
    struct cursor subsection = take(&contents, size - 4);
    const char *vendor = vendors[count] = take_string(&subsection);
    if (!REQUIRE(file, ATTRIBUTES,
                 !subsection.has_failed && is_subsection_sound(file, subsection, vendor),
                 "%s is malformed after offset " HEX, name, offset))
      return;
    for (size_t i = 0; i < count; i++)
      REQUIRE(file, ATTRIBUTES, strcmp(vendors[i], vendor) != 0, "%s repeats %s", name, vendor);
  }
}

void check_attributes(const struct file *file) {
  check_section(file, find_section(file, SHT_GNU_ATTRIBUTES));
  if (file->machine->number != EM_NONE)
    check_section(file, find_section(file, PROCESSOR_ATTRIBUTES));
}
