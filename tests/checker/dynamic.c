#include "dynamic.h"

#include "checks.h"

// A table that a tag points at.
static const struct table {
  const char *name;
  int64_t tag, size_tag, entry_size_tag;
  unsigned entry_words;
  uint32_t section_type;
} tables[] = {
    {"DT_STRTAB", DT_STRTAB, DT_STRSZ, 0, 0, SHT_NULL},
    {"DT_SYMTAB", DT_SYMTAB, 0, 0, 0, SHT_DYNSYM},
    {"DT_HASH", DT_HASH, 0, 0, 0, SHT_HASH},
    {"DT_GNU_HASH", DT_GNU_HASH, 0, 0, 0, SHT_GNU_HASH},
    {"DT_VERSYM", DT_VERSYM, 0, 0, 0, SHT_GNU_versym},
    {"DT_VERDEF", DT_VERDEF, 0, 0, 0, SHT_GNU_verdef},
    {"DT_VERNEED", DT_VERNEED, 0, 0, 0, SHT_GNU_verneed},
    {"DT_REL", DT_REL, DT_RELSZ, DT_RELENT, 2, SHT_NULL},
    {"DT_RELA", DT_RELA, DT_RELASZ, DT_RELAENT, 3, SHT_NULL},
    {"DT_JMPREL", DT_JMPREL, DT_PLTRELSZ, 0, 0, SHT_NULL},
    {"DT_RELR", DT_RELR, DT_RELRSZ, DT_RELRENT, 1, SHT_RELR},
    {"DT_ANDROID_REL", TAG_ANDROID_REL, TAG_ANDROID_RELSZ, 0, 0, SECTION_ANDROID_REL},
    {"DT_ANDROID_RELA", TAG_ANDROID_RELA, TAG_ANDROID_RELASZ, 0, 0, SECTION_ANDROID_RELA},
    {"DT_ANDROID_RELR", TAG_ANDROID_RELR, TAG_ANDROID_RELRSZ, TAG_ANDROID_RELRENT, 1,
     SECTION_ANDROID_RELR},
    {"DT_PREINIT_ARRAY", DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ, 0, 0, SHT_PREINIT_ARRAY},
    {"DT_INIT_ARRAY", DT_INIT_ARRAY, DT_INIT_ARRAYSZ, 0, 0, SHT_INIT_ARRAY},
    {"DT_FINI_ARRAY", DT_FINI_ARRAY, DT_FINI_ARRAYSZ, 0, 0, SHT_FINI_ARRAY},
};

// Its numbers mean other things on other machines.
static const struct table aarch64_signed_relr = {"DT_AARCH64_AUTH_RELR",
                                                 TAG_AARCH64_AUTH_RELR,
                                                 TAG_AARCH64_AUTH_RELRSZ,
                                                 TAG_AARCH64_AUTH_RELRENT,
                                                 1,
                                                 SECTION_AARCH64_AUTH_RELR};

enum { TABLE_COUNT = sizeof tables / sizeof *tables };

static const Elf64_Dyn *find_tag(const struct dynamic *dynamic, int64_t tag) {
  for (size_t i = 0; i < dynamic->tag_count; i++)
    if (dynamic->tags[i].d_tag == tag)
      return &dynamic->tags[i];
  return NULL;
}

bool is_static_program(const struct file *file) {
  return file->header.e_type == ET_EXEC && !find_segment(file, PT_INTERP);
}

bool has_tag(const struct dynamic *dynamic, int64_t tag) {
  return find_tag(dynamic, tag);
}

uint64_t tag_value(const struct dynamic *dynamic, int64_t tag) {
  const Elf64_Dyn *entry = find_tag(dynamic, tag);
  return entry ? entry->d_un.d_val : 0;
}

struct cursor tag_memory(const struct dynamic *dynamic, int64_t tag) {
  return has_tag(dynamic, tag) ? memory_from(dynamic->file, tag_value(dynamic, tag))
                               : slice(dynamic->file->bytes, 0, 0);
}

Elf64_Sym dynamic_symbol(const struct dynamic *dynamic, uint64_t index) {
  struct cursor entry = slice_from(dynamic->symbols, index * symbol_entry_size(dynamic->file));
  return take_symbol(&entry);
}

const char *dynamic_string(const struct dynamic *dynamic, uint64_t offset) {
  const char *string = string_at(dynamic->strings, offset);
  return string ? string : "?";
}

bool is_export(const Elf64_Sym *symbol) {
  return ELF64_ST_BIND(symbol->st_info) != STB_LOCAL &&
         (symbol->st_shndx != SHN_UNDEF || symbol->st_value);
}

static void read_tags(struct dynamic *dynamic, const Elf64_Phdr *segment) {
  const struct file *file = dynamic->file;
  struct cursor entries = slice(file->bytes, segment->p_offset, segment->p_filesz);
  dynamic->tags = allocate(entries.size / (2 * entries.word_size), sizeof *dynamic->tags);
  for (;;) {
    Elf64_Dyn entry = {.d_tag = take_word(&entries)};
    entry.d_un.d_val = take_word(&entries);
    if (!REQUIRE(file, DYNAMIC_TAGS, !entries.has_failed, "there is no DT_NULL") || !entry.d_tag)
      break;
    dynamic->tags[dynamic->tag_count++] = entry;
  }
  REQUIRE(file, DYNAMIC_TAGS, !has_tag(dynamic, DT_DEBUG) || segment->p_flags & PF_W,
          "the loader cannot write DT_DEBUG");

  dynamic->strings = slice(tag_memory(dynamic, DT_STRTAB), 0, tag_value(dynamic, DT_STRSZ));
  dynamic->symbols = tag_memory(dynamic, DT_SYMTAB);
  uint64_t room = dynamic->symbols.size / symbol_entry_size(file), count = room;
  const Elf64_Shdr *section = find_section(file, SHT_DYNSYM);
  if (section)
    count = section->sh_size / symbol_entry_size(file);
  else if (has_tag(dynamic, DT_HASH))
    count = element(tag_memory(dynamic, DT_HASH), 1, sysv_hash_word_size(dynamic->file));
  dynamic->is_count_exact = section || has_tag(dynamic, DT_HASH);
  dynamic->symbol_count = count < room ? count : room;
}

static void check_table(const struct dynamic *dynamic, const struct table *table) {
  const struct file *file = dynamic->file;
  const Elf64_Shdr *section = table->section_type ? find_section(file, table->section_type) : NULL;
  uint64_t address = tag_value(dynamic, table->tag), size = tag_value(dynamic, table->size_tag);
  if (table->size_tag)
    REQUIRE(file, DYNAMIC_TAGS, has_tag(dynamic, table->tag) == has_tag(dynamic, table->size_tag),
            "%s and its size do not come together", table->name);
  if (!has_tag(dynamic, table->tag)) {
    REQUIRE(file, DYNAMIC_TABLES, !section || !section_takes_memory(section) || !file->is_paged,
            "%s is missing", table->name);
    return;
  }
  if (table->entry_size_tag)
    REQUIRE(file, DYNAMIC_TAGS,
            tag_value(dynamic, table->entry_size_tag) == table->entry_words * file->bytes.word_size,
            "the entries of %s have the wrong size", table->name);
  if (table->size_tag && !size)
    return;
  REQUIRE(file, DYNAMIC_TABLES,
          !slice(tag_memory(dynamic, table->tag), 0, size ? size : 1).has_failed,
          "%s is not loaded from the file", table->name);
  if (section)
    REQUIRE(file, DYNAMIC_TABLES,
            size ? is_within(section->sh_addr, section->sh_size, address, size)
                 : section->sh_addr == address,
            "%s misses %s", table->name, section_name(file, section));
}

// A section of relocations that no tag covers would never be applied.
static void check_reloc_sections(const struct dynamic *dynamic) {
  const struct file *file = dynamic->file;
  uint64_t covered = tag_value(dynamic, DT_RELSZ) + tag_value(dynamic, DT_RELASZ) +
                     tag_value(dynamic, DT_PLTRELSZ);
  uint64_t present = 0;
  for (size_t i = 1; i < file->section_count; i++) {
    const Elf64_Shdr *section = &file->sections[i];
    if ((section->sh_type == SHT_REL || section->sh_type == SHT_RELA) &&
        section->sh_flags & SHF_ALLOC)
      present += section->sh_size;
  }
  REQUIRE(file, DYNAMIC_TABLES, covered >= present || is_static_program(file),
          "the tags cover " HEX " of " HEX " bytes of relocations", covered, present);
}

static void check_tag(const struct dynamic *dynamic, const Elf64_Dyn *entry) {
  const struct file *file = dynamic->file;
  uint64_t value = entry->d_un.d_val;
  switch (entry->d_tag) {
  case DT_NEEDED:
  case DT_SONAME:
  case DT_RPATH:
  case DT_RUNPATH:
  case DT_AUXILIARY:
  case DT_FILTER:
  case DT_AUDIT:
  case DT_DEPAUDIT:
    REQUIRE(file, DYNAMIC_TAGS, string_at(dynamic->strings, value), "tag " HEX " has no string",
            entry->d_tag);
    break;
  case DT_INIT:
  case DT_FINI:
    REQUIRE(file, CONSTRUCTORS, is_code(file, value), "DT_INIT or DT_FINI is " HEX, value);
    break;
  case DT_PLTGOT:
    REQUIRE(file, DYNAMIC_TABLES, is_loaded(file, value, 0, 0), "DT_PLTGOT is not loaded");
    break;
  }
}

static void check_tags(const struct dynamic *dynamic) {
  const struct file *file = dynamic->file;
  for (size_t i = 0; i < dynamic->tag_count; i++)
    check_tag(dynamic, &dynamic->tags[i]);
  for (const struct table *table = tables; table < tables + TABLE_COUNT; table++) {
    size_t count = 0;
    for (size_t i = 0; i < dynamic->tag_count; i++)
      count += dynamic->tags[i].d_tag == table->tag;
    REQUIRE(file, DYNAMIC_TAGS, count <= 1, "%s is repeated", table->name);
    check_table(dynamic, table);
  }
  if (file->machine->number == EM_AARCH64)
    check_table(dynamic, &aarch64_signed_relr);
  uint64_t plt_format = tag_value(dynamic, DT_PLTREL);
  REQUIRE(file, DYNAMIC_TAGS,
          !has_tag(dynamic, DT_JMPREL) || plt_format == DT_REL || plt_format == DT_RELA,
          "DT_JMPREL has no DT_PLTREL");
  // A kernel that relocates itself may discard the rest.
  if (!file->is_paged)
    return;
  check_reloc_sections(dynamic);
  REQUIRE(file, DYNAMIC_TAGS,
          string_at(dynamic->strings, 0) && has_tag(dynamic, DT_SYMTAB) &&
              tag_value(dynamic, DT_SYMENT) == symbol_entry_size(file),
          "the symbols or their strings are not described");
  REQUIRE(file, DYNAMIC_TAGS, has_tag(dynamic, DT_HASH) || has_tag(dynamic, DT_GNU_HASH),
          "there is no hash table");
}

void check_dynamic(const struct file *file) {
  struct dynamic dynamic = {
      .file = file, .strings = slice(file->bytes, 0, 0), .symbols = slice(file->bytes, 0, 0)};
  const Elf64_Phdr *segment = find_segment(file, PT_DYNAMIC);
  if (segment && segment->p_filesz) {
    read_tags(&dynamic, segment);
    check_tags(&dynamic);
    check_hashes(&dynamic);
    check_versions(&dynamic);
  }
  check_relocs(&dynamic);
  free(dynamic.tags);
}
