#include "file.h"

#include <stdio.h>

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  if (!memory) {
    perror("check-elf");
    exit(2);
  }
  return memory;
}

static Elf64_Phdr take_segment(struct cursor *table) {
  Elf64_Phdr segment = {.p_type = take_number(table, 4)};
  if (table->word_size == 8)
    segment.p_flags = take_number(table, 4);
  segment.p_offset = take_word(table);
  segment.p_vaddr = take_word(table);
  segment.p_paddr = take_word(table);
  segment.p_filesz = take_word(table);
  segment.p_memsz = take_word(table);
  if (table->word_size == 4)
    segment.p_flags = take_number(table, 4);
  segment.p_align = take_word(table);
  return segment;
}

static Elf64_Shdr take_section(struct cursor *table) {
  Elf64_Shdr section = {.sh_name = take_number(table, 4)};
  section.sh_type = take_number(table, 4);
  section.sh_flags = take_word(table);
  section.sh_addr = take_word(table);
  section.sh_offset = take_word(table);
  section.sh_size = take_word(table);
  section.sh_link = take_number(table, 4);
  section.sh_info = take_number(table, 4);
  section.sh_addralign = take_word(table);
  section.sh_entsize = take_word(table);
  return section;
}

unsigned symbol_entry_size(const struct file *file) {
  return file->bytes.word_size == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
}

Elf64_Sym take_symbol(struct cursor *table) {
  Elf64_Sym symbol = {.st_name = take_number(table, 4)};
  struct cursor extent = take(table, table->word_size == 4 ? 8 : 0);
  symbol.st_info = take_number(table, 1);
  symbol.st_other = take_number(table, 1);
  symbol.st_shndx = take_number(table, 2);
  if (table->word_size == 8)
    extent = take(table, 16);
  symbol.st_value = take_word(&extent);
  symbol.st_size = take_word(&extent);
  return symbol;
}

unsigned reloc_entry_size(const struct file *file, bool has_addend) {
  return file->bytes.word_size * (has_addend ? 3 : 2);
}

uint64_t widen_reloc_info(unsigned word_size, uint64_t info) {
  return word_size == 8 ? info : ELF64_R_INFO(ELF32_R_SYM((uint32_t)info), ELF32_R_TYPE(info));
}

Elf64_Rela take_reloc(struct cursor *table, bool has_addend) {
  Elf64_Rela reloc = {.r_offset = take_word(table)};
  reloc.r_info = widen_reloc_info(table->word_size, take_word(table));
  reloc.r_addend = has_addend ? take_signed(table, table->word_size) : 0;
  return reloc;
}

static bool read_header(struct file *file) {
  const uint8_t *ident = file->bytes.bytes;
  if (!REQUIRE(file, ELF, file->bytes.size >= EI_NIDENT && memcmp(ident, ELFMAG, SELFMAG) == 0,
               "no magic number"))
    return false;
  file->bytes.word_size = ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
  file->bytes.is_big_endian = ident[EI_DATA] == ELFDATA2MSB;
  struct cursor fields = slice_from(file->bytes, EI_NIDENT);
  Elf64_Ehdr *header = &file->header;
  header->e_type = take_number(&fields, 2);
  header->e_machine = take_number(&fields, 2);
  header->e_version = take_number(&fields, 4);
  header->e_entry = take_word(&fields);
  header->e_phoff = take_word(&fields);
  header->e_shoff = take_word(&fields);
  header->e_flags = take_number(&fields, 4);
  header->e_ehsize = take_number(&fields, 2);
  header->e_phentsize = take_number(&fields, 2);
  header->e_phnum = take_number(&fields, 2);
  header->e_shentsize = take_number(&fields, 2);
  header->e_shnum = take_number(&fields, 2);
  header->e_shstrndx = take_number(&fields, 2);
  file->machine = machine_find(header->e_machine, ident[EI_CLASS] == ELFCLASS32);
  REQUIRE(file, CODE_ORDER,
          header->e_machine != EM_ARM || !(header->e_flags & EF_ARM_BE8) ||
              file->bytes.is_big_endian,
          "the file is little-endian, but marked as BE8");
  return REQUIRE(file, HEADER,
                 (ident[EI_CLASS] == ELFCLASS32 || ident[EI_CLASS] == ELFCLASS64) &&
                     (ident[EI_DATA] == ELFDATA2LSB || ident[EI_DATA] == ELFDATA2MSB) &&
                     ident[EI_VERSION] == EV_CURRENT && header->e_version == EV_CURRENT,
                 "unknown class, byte order or version") &&
         REQUIRE(file, HEADER, !fields.has_failed && header->e_ehsize == EI_NIDENT + fields.at,
                 "the header has the wrong size") &&
         REQUIRE(file, HEADER, header->e_type >= ET_REL && header->e_type <= ET_DYN,
                 "a linker does not write type %u", header->e_type);
}

static bool is_table_sound(const struct file *file, uint64_t offset, uint64_t count,
                           unsigned entry_size, unsigned right_entry_size) {
  return !count || (entry_size == right_entry_size && offset >= file->header.e_ehsize &&
                    offset % file->bytes.word_size == 0 && count <= file->bytes.size &&
                    is_within(offset, count * entry_size, 0, file->bytes.size));
}

// Numbers that are too large for the ELF header are in the first section header.
static bool read_tables(struct file *file) {
  const Elf64_Ehdr *header = &file->header;
  bool is_wide = file->bytes.word_size == 8;
  struct cursor table = slice_from(file->bytes, header->e_shoff);
  Elf64_Shdr first = header->e_shoff ? take_section(&table) : (Elf64_Shdr){0};
  uint64_t sections = header->e_shnum ? header->e_shnum : first.sh_size;
  uint64_t segments = header->e_phnum == PN_XNUM ? first.sh_info : header->e_phnum;
  uint64_t names = header->e_shstrndx == SHN_XINDEX ? first.sh_link : header->e_shstrndx;
  if (!REQUIRE(file, HEADER,
               is_table_sound(file, header->e_shoff, sections, header->e_shentsize,
                              is_wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr)) &&
                   is_table_sound(file, header->e_phoff, segments, header->e_phentsize,
                                  is_wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr)),
               "a header table is misplaced, or has entries of the wrong size"))
    return false;

  file->sections = allocate(sections, sizeof *file->sections);
  table = slice_from(file->bytes, header->e_shoff);
  while (file->section_count < sections)
    file->sections[file->section_count++] = take_section(&table);
  file->segments = allocate(segments, sizeof *file->segments);
  table = slice_from(file->bytes, header->e_phoff);
  while (file->segment_count < segments)
    file->segments[file->segment_count++] = take_segment(&table);

  file->section_names = section_contents(file, section_at(file, names));
  REQUIRE(file, HEADER, first.sh_type == SHT_NULL, "the first section is not null");
  REQUIRE(file, HEADER, !sections || section_at(file, names)->sh_type == SHT_STRTAB,
          "e_shstrndx names no string table");
  REQUIRE(file, HEADER, header->e_type != ET_REL || !segments, "an object has segments");
  return true;
}

static int compare_ranges(const void *left, const void *right) {
  const struct range *a = left, *b = right;
  if (a->start != b->start)
    return a->start < b->start ? -1 : 1;
  return (a->owner > b->owner) - (a->owner < b->owner);
}

void sort_ranges(struct range *ranges, size_t count) {
  qsort(ranges, count, sizeof *ranges, compare_ranges);
}

static void index_loads(struct file *file) {
  struct range *order = allocate(file->segment_count, sizeof *order);
  for (size_t i = 0; i < file->segment_count; i++) {
    const Elf64_Phdr *segment = &file->segments[i];
    if (segment->p_type == PT_LOAD && segment->p_memsz)
      order[file->load_count++] = (struct range){segment->p_vaddr, segment->p_memsz, i};
  }
  sort_ranges(order, file->load_count);
  file->loads = allocate(file->load_count, sizeof *file->loads);
  uint64_t reach = 0;
  for (size_t i = 0; i < file->load_count; i++) {
    uint64_t end = order[i].start + order[i].size;
    if (end < order[i].start)
      end = UINT64_MAX;
    reach = end > reach ? end : reach;
    file->loads[i] = (struct load){file->segments[order[i].owner], reach};
  }
  free(order);
}

bool names_system(const struct file *file) {
  return find_segment(file, PT_INTERP) || find_named_section(file, ".note.ABI-tag");
}

// Kernels and firmware seldom load their own headers, or have other physical addresses if they do.
static bool is_paged(const struct file *file) {
  if (!file->load_count)
    return false;
  if (names_system(file))
    return true;
  for (size_t i = 0; i < file->load_count; i++) {
    const Elf64_Phdr *load = &file->loads[i].header;
    if (load->p_paddr != load->p_vaddr || load->p_align < LEAST_PAGE_SIZE)
      return false;
  }
  return file->loads[0].header.p_offset == 0;
}

bool file_open(struct file *file, struct report *report, const uint8_t *bytes, uint64_t size) {
  *file = (struct file){.report = report, .bytes = {.bytes = bytes, .size = size}};
  if (!read_header(file) || !read_tables(file))
    return false;
  index_loads(file);
  file->is_paged = is_paged(file);
  return true;
}

void file_close(struct file *file) {
  free(file->segments);
  free(file->sections);
  free(file->loads);
}

uint64_t wrap(const struct file *file, uint64_t address) {
  return file->bytes.word_size == 8 ? address : (uint32_t)address;
}

const Elf64_Phdr *find_segment(const struct file *file, uint32_t type) {
  for (size_t i = 0; i < file->segment_count; i++)
    if (file->segments[i].p_type == type)
      return &file->segments[i];
  return NULL;
}

const Elf64_Shdr *find_section(const struct file *file, uint32_t type) {
  for (size_t i = 1; i < file->section_count; i++)
    if (file->sections[i].sh_type == type)
      return &file->sections[i];
  return NULL;
}

const Elf64_Shdr *find_named_section(const struct file *file, const char *name) {
  for (size_t i = 1; i < file->section_count; i++)
    if (strcmp(section_name(file, &file->sections[i]), name) == 0)
      return &file->sections[i];
  return NULL;
}

const Elf64_Shdr *section_at(const struct file *file, uint64_t index) {
  static const Elf64_Shdr none;
  return index && index < file->section_count ? &file->sections[index] : &none;
}

const char *section_name(const struct file *file, const Elf64_Shdr *section) {
  const char *name = string_at(file->section_names, section->sh_name);
  return name ? name : "?";
}

struct cursor section_contents(const struct file *file, const Elf64_Shdr *section) {
  bool is_empty = section->sh_type == SHT_NOBITS || !section->sh_size;
  return is_empty ? slice(file->bytes, 0, 0)
                  : slice(file->bytes, section->sh_offset, section->sh_size);
}

bool section_is_compressed(const struct file *file, const Elf64_Shdr *section) {
  return section->sh_flags & SHF_COMPRESSED ||
         strncmp(section_name(file, section), ".zdebug", 7) == 0;
}

bool section_takes_memory(const Elf64_Shdr *section) {
  return section->sh_flags & SHF_ALLOC && section->sh_size &&
         !(section->sh_flags & SHF_TLS && section->sh_type == SHT_NOBITS);
}

const struct load *next_load(const struct file *file, uint64_t address, uint64_t size,
                             const struct load *previous) {
  size_t count = previous ? (size_t)(previous - file->loads) : 0;
  for (size_t high = previous ? 0 : file->load_count; count < high;) {
    size_t middle = count + (high - count) / 2;
    if (file->loads[middle].header.p_vaddr <= address)
      count = middle + 1;
    else
      high = middle;
  }
  while (count-- && file->loads[count].reach >= address) {
    const Elf64_Phdr *load = &file->loads[count].header;
    if (is_within(address, size, load->p_vaddr, load->p_memsz))
      return &file->loads[count];
  }
  return NULL;
}

bool is_loaded(const struct file *file, uint64_t address, uint64_t size, uint32_t flags) {
  for (const struct load *load = NULL; (load = next_load(file, address, size, load));)
    if ((load->header.p_flags & flags) == flags)
      return true;
  return false;
}

bool is_loaded_from(const struct file *file, uint64_t address, uint64_t size, uint64_t offset) {
  for (const struct load *load = NULL; (load = next_load(file, address, size, load));)
    if (is_within(address, size, load->header.p_vaddr, load->header.p_filesz) &&
        address - load->header.p_vaddr == offset - load->header.p_offset)
      return true;
  return false;
}

bool is_code(const struct file *file, uint64_t address) {
  bool is_thumb = file->header.e_machine == EM_ARM && address & 1;
  return (is_thumb || address % file->machine->instruction_alignment == 0) &&
         is_loaded(file, address - is_thumb, 1, PF_X);
}

struct cursor memory_from(const struct file *file, uint64_t address) {
  const struct load *load = next_load(file, address, 1, NULL);
  if (!load)
    return slice(file->bytes, UINT64_MAX, 0);
  return slice_from(slice(file->bytes, load->header.p_offset, load->header.p_filesz),
                    address - load->header.p_vaddr);
}
