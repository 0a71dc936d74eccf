// A loader rounds both ends of PT_GNU_RELRO down to pages, and makes those pages read-only with one
// call of mprotect, which fails at a hole.
#include "checks.h"

static struct range protected_pages(const Elf64_Phdr *relro, uint64_t page_size) {
  uint64_t start = round_down(relro->p_vaddr, page_size);
  return (struct range){.start = start,
                        .size = round_down(relro->p_vaddr + relro->p_memsz, page_size) - start};
}

// The largest pages with which the file can be loaded.
static uint64_t largest_page_size(const struct file *file) {
  uint64_t size = file->machine->largest_page_size;
  while (size > LEAST_PAGE_SIZE && size > file->loads[0].header.p_align)
    size /= 2;
  return size;
}

static bool touches(struct range pages, uint64_t address, uint64_t size) {
  return pages.size && address < pages.start + pages.size && pages.start < address + size;
}

static bool is_ever_protected(const struct file *file, const Elf64_Phdr *relro, uint64_t address,
                              uint64_t size) {
  return touches(protected_pages(relro, LEAST_PAGE_SIZE), address, size) ||
         touches(protected_pages(relro, largest_page_size(file)), address, size);
}

bool is_protected_by_relro(const struct file *file, const Elf64_Phdr *relro, uint64_t address) {
  return relro && is_ever_protected(file, relro, address, 1);
}

static void check_for_holes(const struct file *file, struct range pages) {
  uint64_t mapped_end = pages.start;
  for (size_t i = 0; i < file->load_count; i++) {
    uint64_t end = round_up(file->loads[i].reach, LEAST_PAGE_SIZE);
    if (round_down(file->loads[i].header.p_vaddr, LEAST_PAGE_SIZE) <= mapped_end &&
        end > mapped_end)
      mapped_end = end;
  }
  REQUIRE(file, RELRO_MAPPED, mapped_end - pages.start >= pages.size, "nothing is mapped at " HEX,
          mapped_end);
}

static bool holds_variables(const char *name) {
  static const char *const names[] = {".data", ".bss", ".sdata", ".sbss", ".ldata", ".lbss"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (strcmp(name, names[i]) == 0)
      return true;
  return false;
}

void check_relro(const struct file *file) {
  const Elf64_Phdr *relro = find_segment(file, PT_GNU_RELRO);
  if (!relro || !file->is_paged)
    return;
  struct range pages = protected_pages(relro, LEAST_PAGE_SIZE);
  check_for_holes(file, pages);
  for (size_t i = 1; i < file->section_count; i++) {
    const Elf64_Shdr *section = &file->sections[i];
    if (!section_takes_memory(section))
      continue;
    const char *name = section_name(file, section);
    bool is_meant = is_within(section->sh_addr, section->sh_size, relro->p_vaddr, relro->p_memsz);
    // The first words of .got.plt are the loader's, so GNU ld ends RELRO inside that section.
    bool is_split = section->sh_addr >= relro->p_vaddr && strncmp(name, ".got", 4) == 0;
    bool is_written =
        section->sh_flags & SHF_WRITE && (holds_variables(name) || !(is_meant || is_split));
    if (is_written || section->sh_flags & SHF_EXECINSTR)
      REQUIRE(file, RELRO_WRITTEN,
              !is_ever_protected(file, relro, section->sh_addr, section->sh_size),
              "%s becomes read-only", name);
    else if (is_meant)
      REQUIRE(file, RELRO_END,
              is_within(section->sh_addr, section->sh_size, pages.start, pages.size),
              "%s stays writable", name);
  }
}
