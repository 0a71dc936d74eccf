// Symbol versions, and the exports that they tell apart.
#include "dynamic.h"

enum { HIDDEN_BIT = 0x8000, INDEX_COUNT = 0x8000 };

enum version_kind { UNUSED, DEFINED, NEEDED };

static void add_version(const struct dynamic *dynamic, uint8_t *kinds, unsigned index,
                        enum version_kind kind, uint64_t name_offset, uint32_t hash) {
  const char *name = string_at(dynamic->strings, name_offset);
  index %= INDEX_COUNT;
  REQUIRE(dynamic->file, VERSION_TABLES, name && sysv_hash(name) == hash,
          "version %u has no name, or the wrong hash", index);
  REQUIRE(dynamic->file, VERSION_TABLES,
          index >= (kind == DEFINED ? 1 : 2) && kinds[index] == UNUSED,
          "index %u is reserved or taken", index);
  kinds[index] = kind;
}

// glibc follows the offsets until one is zero, and other loaders count. Both must see the same.
static bool follow(const struct dynamic *dynamic, struct cursor *record, uint64_t left) {
  uint64_t next = take_number(record, 4);
  bool is_sound =
      REQUIRE(dynamic->file, VERSION_TABLES, !record->has_failed && !next == (left == 1),
              "a list does not end where its count says");
  *record = slice_from(*record, next);
  return is_sound;
}

static void read_definitions(const struct dynamic *dynamic, uint8_t *kinds) {
  struct cursor record = tag_memory(dynamic, DT_VERDEF);
  for (uint64_t left = tag_value(dynamic, DT_VERDEFNUM); left; left--) {
    unsigned revision = take_number(&record, 2), flags = take_number(&record, 2);
    unsigned index = take_number(&record, 2), name_count = take_number(&record, 2);
    uint32_t hash = take_number(&record, 4);
    uint64_t names_offset = take_number(&record, 4);
    struct cursor names = slice_from(record, names_offset);
    REQUIRE(dynamic->file, VERSION_TABLES,
            revision == VER_DEF_CURRENT && name_count &&
                !(flags & VER_FLG_BASE) == (index != VER_NDX_GLOBAL),
            "the definition of version %u is malformed", index);
    add_version(dynamic, kinds, index, DEFINED, element(names, 0, 4), hash);
    for (; name_count; name_count--) {
      REQUIRE(dynamic->file, VERSION_TABLES, string_at(dynamic->strings, take_number(&names, 4)),
              "a parent of version %u has no name", index);
      if (!follow(dynamic, &names, name_count))
        return;
    }
    if (!follow(dynamic, &record, left))
      return;
  }
}

static bool is_needed(const struct dynamic *dynamic, const char *library) {
  for (size_t i = 0; i < dynamic->tag_count; i++)
    if (dynamic->tags[i].d_tag == DT_NEEDED &&
        strcmp(dynamic_string(dynamic, dynamic->tags[i].d_un.d_val), library) == 0)
      return true;
  return false;
}

static void read_needs(const struct dynamic *dynamic, uint8_t *kinds) {
  struct cursor record = tag_memory(dynamic, DT_VERNEED);
  for (uint64_t left = tag_value(dynamic, DT_VERNEEDNUM); left; left--) {
    unsigned revision = take_number(&record, 2), count = take_number(&record, 2);
    const char *library = dynamic_string(dynamic, take_number(&record, 4));
    uint64_t versions_offset = take_number(&record, 4);
    struct cursor version = slice_from(record, versions_offset);
    REQUIRE(dynamic->file, VERSION_TABLES, revision == VER_NEED_CURRENT && count,
            "the record of %s is malformed", library);
    REQUIRE(dynamic->file, VERSION_TABLES, is_needed(dynamic, library), "%s is not in DT_NEEDED",
            library);
    for (; count; count--) {
      uint32_t hash = take_number(&version, 4);
      take(&version, 2); // The flags.
      unsigned index = take_number(&version, 2);
      add_version(dynamic, kinds, index, NEEDED, take_number(&version, 4), hash);
      if (!follow(dynamic, &version, count))
        return;
    }
    if (!follow(dynamic, &record, left))
      return;
  }
}

static unsigned version_of(struct cursor versions, uint64_t index) {
  return versions.size ? element(versions, index, 2) : VER_NDX_GLOBAL;
}

static void check_symbol(const struct dynamic *dynamic, const Elf64_Sym *symbol, unsigned version,
                         const uint8_t *kinds) {
  const struct file *file = dynamic->file;
  const char *name = dynamic_string(dynamic, symbol->st_name);
  unsigned index = version % INDEX_COUNT, visibility = ELF64_ST_VISIBILITY(symbol->st_other);
  if (symbol->st_shndx == SHN_UNDEF) {
    REQUIRE(file, VERSION_INDEX, index <= VER_NDX_GLOBAL || kinds[index] == NEEDED,
            "%s is undefined, and version %u is not a needed one", name, index);
    return;
  }
  // A variable that a program copies keeps the version of its library.
  REQUIRE(file, VERSION_INDEX, index <= VER_NDX_GLOBAL || kinds[index] != UNUSED,
          "%s has version %u, which does not exist", name, index);
  REQUIRE(file, SYMBOL_EXPORT, visibility == STV_DEFAULT || visibility == STV_PROTECTED,
          "%s is hidden", name);
}

// `definitions` has the hash of each name as its start, and the symbol's index as its owner.
static void check_repeats(const struct dynamic *dynamic, struct cursor versions,
                          const uint8_t *kinds, struct range *definitions, size_t count) {
  enum { MOST_COMPARED = 64 };
  sort_ranges(definitions, count);
  for (size_t i = 0; i < count; i++)
    for (size_t j = i + 1;
         j < count && j - i < MOST_COMPARED && definitions[j].start == definitions[i].start; j++) {
      uint64_t a = definitions[i].owner, b = definitions[j].owner;
      const char *name = dynamic_string(dynamic, dynamic_symbol(dynamic, a).st_name);
      if (strcmp(name, dynamic_string(dynamic, dynamic_symbol(dynamic, b).st_name)) != 0)
        continue;
      unsigned first = version_of(versions, a), second = version_of(versions, b);
      REQUIRE(dynamic->file, SYMBOL_EXPORT, first % INDEX_COUNT != second % INDEX_COUNT,
              "%s is defined twice in one version", name);
      REQUIRE(dynamic->file, SYMBOL_EXPORT,
              (first | second) & HIDDEN_BIT || first <= VER_NDX_GLOBAL ||
                  second <= VER_NDX_GLOBAL || kinds[first] != DEFINED || kinds[second] != DEFINED,
              "%s has two default versions", name);
    }
}

void check_versions(const struct dynamic *dynamic) {
  const struct file *file = dynamic->file;
  bool defines = has_tag(dynamic, DT_VERDEF), needs = has_tag(dynamic, DT_VERNEED);
  REQUIRE(file, VERSION_TABLES,
          defines == (tag_value(dynamic, DT_VERDEFNUM) > 0) &&
              needs == (tag_value(dynamic, DT_VERNEEDNUM) > 0) &&
              has_tag(dynamic, DT_VERSYM) == (defines || needs),
          "the tags of versions do not come together");
  uint8_t kinds[INDEX_COUNT] = {UNUSED};
  read_definitions(dynamic, kinds);
  read_needs(dynamic, kinds);
  if (!dynamic->is_count_exact)
    return;

  struct cursor versions = tag_memory(dynamic, DT_VERSYM);
  const Elf64_Shdr *section = find_section(file, SHT_GNU_versym);
  REQUIRE(file, VERSION_TABLES, !section || section->sh_size == 2 * dynamic->symbol_count,
          "there is not one version for each symbol");
  struct range *definitions = allocate(dynamic->symbol_count, sizeof *definitions);
  size_t count = 0;
  for (uint64_t i = 1; i < dynamic->symbol_count; i++) {
    Elf64_Sym symbol = dynamic_symbol(dynamic, i);
    if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL)
      continue;
    check_symbol(dynamic, &symbol, version_of(versions, i), kinds);
    if (symbol.st_shndx != SHN_UNDEF)
      definitions[count++] =
          (struct range){.start = gnu_hash(dynamic_string(dynamic, symbol.st_name)), .owner = i};
  }
  check_repeats(dynamic, versions, kinds, definitions, count);
  free(definitions);
}
