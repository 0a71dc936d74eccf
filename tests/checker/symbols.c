// The symbol tables, as their section headers describe them.
#include "checks.h"

struct table {
  const struct file *file;
  const Elf64_Shdr *section;
  const Elf64_Phdr *tls;
  struct cursor names, wide_indices;
};

// $a, $t and $x, with any suffix after a dot, mark where ARM, Thumb and other code begins.
static unsigned alignment_of_code(const struct file *file, const Elf64_Sym *symbol,
                                  const char *name) {
  unsigned type = ELF64_ST_TYPE(symbol->st_info);
  bool is_arm = file->header.e_machine == EM_ARM;
  if (type == STT_FUNC || type == STT_GNU_IFUNC)
    return is_arm && symbol->st_value & 1 ? 1 : file->machine->instruction_alignment;
  if (name[0] != '$' || !name[1] || (name[2] && name[2] != '.'))
    return 1;
  if (name[1] == 't' && is_arm)
    return 2;
  return name[1] == (is_arm ? 'a' : 'x') ? file->machine->instruction_alignment : 1;
}

static void check_value(const struct table *table, const Elf64_Sym *symbol, const char *name,
                        const Elf64_Shdr *section) {
  const struct file *file = table->file;
  unsigned type = ELF64_ST_TYPE(symbol->st_info);
  bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
  bool is_object = file->header.e_type == ET_REL;
  uint64_t value = symbol->st_value;
  if (section->sh_flags & SHF_EXECINSTR)
    REQUIRE(file, CODE_ALIGNMENT, value % alignment_of_code(file, symbol, name) == 0,
            "%s is at " HEX, name, value);
  if (is_function && file->header.e_machine == EM_ARM)
    value &= ~(uint64_t)1;
  REQUIRE(file, SYMBOL_VALUE,
          type != STT_OBJECT || !(section->sh_flags & SHF_TLS) || !symbol->st_size,
          "%s is an ordinary variable in a thread-local section", name);
  // Labels without a size, such as those that scripts define, may be anywhere.
  // So may the nameless ones that GCC's LTO leaves in debug information: in a big-endian ELF64
  // file, it fails to clear their sizes.
  if (!symbol->st_size || !*name || section_is_compressed(file, section))
    return;
  if (type == STT_TLS) {
    REQUIRE(file, SYMBOL_VALUE, section->sh_flags & SHF_TLS, "%s is not in a thread-local section",
            name);
    if (!is_object && !table->tls)
      return;
    value += is_object ? 0 : table->tls->p_vaddr;
  }
  REQUIRE(file, SYMBOL_VALUE,
          is_within(value, symbol->st_size, is_object ? 0 : section->sh_addr, section->sh_size),
          "%s, of " HEX " bytes at " HEX ", is not in %s", name, symbol->st_size, value,
          section_name(file, section));
}

// Code takes all that follows __start_NAME for entries of the section NAME.
static void check_start(const struct file *file, const char *name, uint64_t start) {
  const Elf64_Shdr *section = find_named_section(file, name);
  if (!section || !section_takes_memory(section) || start >= section->sh_addr)
    return;
  for (size_t i = 1; i < file->section_count; i++) {
    const Elf64_Shdr *other = &file->sections[i];
    REQUIRE(file, SECTION_START,
            !section_takes_memory(other) ||
                !is_within(other->sh_addr, other->sh_size, start, section->sh_addr - start),
            "%s lies between __start_%s and its section", section_name(file, other), name);
  }
}

// __acle_se_NAME marks the body of a secure function. Non-secure code calls NAME, which must be a
// veneer that begins with an SG instruction.
static void check_gateway(const struct table *table, const char *name, uint64_t body) {
  for (struct cursor symbols = section_contents(table->file, table->section); has_more(&symbols);) {
    Elf64_Sym symbol = take_symbol(&symbols);
    const char *other = symbol.st_value == body ? string_at(table->names, symbol.st_name) : NULL;
    REQUIRE(table->file, SECURE_GATEWAY, !other || strcmp(other, name) != 0, "%s has no veneer",
            name);
  }
}

// An ARM entry of any linker's PLT begins with an instruction whose condition, the top four bits,
// is "always". BE8 has little-endian instructions among big-endian data.
static void check_plt_order(const struct file *file, uint64_t address) {
  struct cursor code = memory_from(file, address);
  code.is_big_endian &= !(file->header.e_flags & EF_ARM_BE8);
  uint64_t instruction = take_number(&code, 4);
  REQUIRE(file, CODE_ORDER, code.has_failed || instruction >> 28 == 0xe, "the PLT has " HEX,
          instruction);
}

// The rest of the name, or null if it has another prefix.
static const char *after_prefix(const char *name, const char *prefix) {
  return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

static void check_reserved_name(const struct table *table, const char *name, uint64_t value) {
  const char *section = after_prefix(name, "__start_"),
             *function = after_prefix(name, "__acle_se_");
  if (section)
    check_start(table->file, section, value);
  if (function && table->file->header.e_machine == EM_ARM)
    check_gateway(table, function, value);
}

static void check_symbol(const struct table *table, const Elf64_Sym *symbol, uint64_t index) {
  const struct file *file = table->file;
  const char *name = string_at(table->names, symbol->st_name);
  if (!REQUIRE(file, SYMBOL_TABLE, name, "symbol %" PRIu64 " has no name", index))
    return;
  bool is_local = ELF64_ST_BIND(symbol->st_info) == STB_LOCAL;
  REQUIRE(file, SYMBOL_TABLE, is_local == (index < table->section->sh_info),
          "%s is on the wrong side of sh_info", name);
  REQUIRE(file, SYMBOL_TABLE, symbol->st_shndx != SHN_COMMON || file->header.e_type == ET_REL,
          "%s is still common", name);
  if (symbol->st_shndx == SHN_UNDEF ||
      (symbol->st_shndx >= SHN_LORESERVE && symbol->st_shndx != SHN_XINDEX))
    return;
  const Elf64_Shdr *section =
      section_at(file, symbol->st_shndx == SHN_XINDEX ? element(table->wide_indices, index, 4)
                                                      : symbol->st_shndx);
  if (REQUIRE(file, SYMBOL_TABLE, section->sh_type != SHT_NULL, "%s is in no section", name))
    check_value(table, symbol, name, section);
  if (file->header.e_type == ET_REL)
    return;
  check_reserved_name(table, name, symbol->st_value);
  if (file->header.e_machine == EM_ARM && strcmp(name, "$a") == 0 &&
      section->sh_type == SHT_PROGBITS && strcmp(section_name(file, section), ".plt") == 0)
    check_plt_order(file, symbol->st_value);
}

static void check_table(const struct file *file, const Elf64_Shdr *section) {
  if (!section)
    return;
  struct table table = {file, section, find_segment(file, PT_TLS),
                        section_contents(file, section_at(file, section->sh_link)),
                        slice(file->bytes, 0, 0)};
  for (size_t i = 1; i < file->section_count; i++)
    if (file->sections[i].sh_type == SHT_SYMTAB_SHNDX &&
        section_at(file, file->sections[i].sh_link) == section)
      table.wide_indices = section_contents(file, &file->sections[i]);
  struct cursor symbols = section_contents(file, section);
  Elf64_Sym first = take_symbol(&symbols);
  REQUIRE(file, SYMBOL_TABLE,
          !symbols.has_failed && memcmp(&first, &(Elf64_Sym){0}, sizeof first) == 0,
          "%s does not begin with a null symbol", section_name(file, section));
  REQUIRE(file, SYMBOL_TABLE,
          section->sh_info && section->sh_info <= symbols.size / symbol_entry_size(file),
          "%s has sh_info %u", section_name(file, section), section->sh_info);
  for (uint64_t index = 1; has_more(&symbols); index++) {
    Elf64_Sym symbol = take_symbol(&symbols);
    check_symbol(&table, &symbol, index);
  }
}

void check_symbols(const struct file *file) {
  check_table(file, find_section(file, SHT_SYMTAB));
  check_table(file, find_section(file, SHT_DYNSYM));
}
