// The program headers, which are all that a kernel reads.
#include "checks.h"

static void check_bounds(const struct file *file, const Elf64_Phdr *segment, size_t index) {
  REQUIRE(file, SEGMENT_BOUNDS,
          !segment->p_filesz ||
              is_within(segment->p_offset, segment->p_filesz, 0, file->bytes.size),
          "segment %zu passes the end of the file", index);
  REQUIRE(file, SEGMENT_BOUNDS, !(segment->p_align & (segment->p_align - 1)),
          "the alignment of segment %zu is no power of two", index);
  if (segment->p_type != PT_LOAD && segment->p_type != PT_TLS)
    return;
  REQUIRE(file, SEGMENT_BOUNDS, segment->p_filesz <= segment->p_memsz,
          "segment %zu is larger in the file than in memory", index);
  REQUIRE(file, SEGMENT_BOUNDS,
          !segment->p_memsz ||
              wrap(file, segment->p_vaddr + segment->p_memsz - 1) >= segment->p_vaddr,
          "segment %zu wraps around the address space", index);
}

static void check_order(const struct file *file) {
  static const uint32_t unique_types[] = {PT_PHDR,      PT_INTERP,       PT_DYNAMIC,
                                          PT_TLS,       PT_GNU_STACK,    PT_GNU_EH_FRAME,
                                          PT_GNU_RELRO, PT_GNU_PROPERTY, SEGMENT_SFRAME};
  for (size_t kind = 0; kind < sizeof unique_types / sizeof *unique_types; kind++) {
    size_t count = 0;
    for (size_t i = 0; i < file->segment_count; i++)
      count += file->segments[i].p_type == unique_types[kind];
    REQUIRE(file, SEGMENT_ORDER, count <= 1, "%zu segments have type %#x", count,
            unique_types[kind]);
  }
  const Elf64_Phdr *last_load = NULL;
  for (size_t i = 0; i < file->segment_count; i++) {
    const Elf64_Phdr *segment = &file->segments[i];
    if (segment->p_type == PT_PHDR || segment->p_type == PT_INTERP)
      REQUIRE(file, SEGMENT_ORDER, !last_load, "segment %zu must come before the loads", i);
    if (segment->p_type != PT_LOAD || !file->is_paged)
      continue;
    REQUIRE(file, SEGMENT_ORDER, !last_load || last_load->p_vaddr <= segment->p_vaddr,
            "segment %zu is below the load before it", i);
    last_load = segment;
  }
}

static void check_congruence(const struct file *file, const Elf64_Phdr *load) {
  uint64_t unit =
      file->is_paged && load->p_align < LEAST_PAGE_SIZE ? LEAST_PAGE_SIZE : load->p_align;
  REQUIRE(file, SEGMENT_CONGRUENCE,
          !unit || !load->p_filesz || (load->p_vaddr - load->p_offset) % unit == 0,
          "the load at " HEX " has offset " HEX ", which differs modulo " HEX, load->p_vaddr,
          load->p_offset, unit);
}

// A page that two loads share gets the contents and the permissions of the second.
static void check_neighbours(const struct file *file, const Elf64_Phdr *low,
                             const Elf64_Phdr *high) {
  uint64_t end = low->p_vaddr + low->p_memsz, page = file->machine->largest_page_size;
  if (!REQUIRE(file, SEGMENT_OVERLAP, end <= high->p_vaddr,
               "the loads at " HEX " and " HEX " overlap", low->p_vaddr, high->p_vaddr))
    return;
  while (page > LEAST_PAGE_SIZE && (page > low->p_align || page > high->p_align))
    page /= 2;
  if (end <= round_down(high->p_vaddr, page))
    return;
  REQUIRE(file, SEGMENT_PAGES,
          !(low->p_flags & ~high->p_flags) && low->p_filesz == low->p_memsz &&
              low->p_vaddr - low->p_offset == high->p_vaddr - high->p_offset,
          "the loads at " HEX " and " HEX " share a page of " HEX " bytes", low->p_vaddr,
          high->p_vaddr, page);
}

// What a flash programmer writes.
static void check_physical_addresses(const struct file *file) {
  struct range *ranges = allocate(file->load_count, sizeof *ranges);
  size_t count = 0;
  for (size_t i = 0; i < file->load_count; i++) {
    const Elf64_Phdr *load = &file->loads[i].header;
    if (load->p_filesz)
      ranges[count++] = (struct range){load->p_paddr, load->p_filesz, i};
  }
  sort_ranges(ranges, count);
  for (size_t i = 1; i < count; i++)
    REQUIRE(file, SEGMENT_OVERLAP, ranges[i].start - ranges[i - 1].start >= ranges[i - 1].size,
            "the loads at the physical addresses " HEX " and " HEX " overlap", ranges[i - 1].start,
            ranges[i].start);
  free(ranges);
}

static bool is_read_from_memory(const struct file *file, const Elf64_Phdr *segment) {
  switch (segment->p_type) {
  case PT_PHDR:
  case PT_DYNAMIC:
  case PT_TLS:
  case PT_GNU_EH_FRAME:
  case PT_GNU_PROPERTY:
  case SEGMENT_SFRAME:
    return true;
  case PT_INTERP:
  case PT_NOTE:
    return file->is_paged && segment->p_memsz;
  default:
    return segment->p_type == PT_ARM_EXIDX && file->header.e_machine == EM_ARM;
  }
}

// Firmware may load each thread-local section by itself, and leave out the padding between them.
static bool is_mapped(const struct file *file, const Elf64_Phdr *segment) {
  uint64_t address = segment->p_vaddr, offset = segment->p_offset, last = segment->p_filesz - 1;
  if (segment->p_type == PT_TLS && !file->is_paged)
    return is_loaded_from(file, address, 1, offset) &&
           is_loaded_from(file, address + last, 1, offset + last);
  return is_loaded_from(file, address, segment->p_filesz, offset);
}

static void check_table(const struct file *file, uint32_t type, const Elf64_Shdr *section) {
  if (!section || !section_takes_memory(section) || section->sh_type == SHT_NOBITS)
    return;
  const Elf64_Phdr *segment = find_segment(file, type);
  if (!segment)
    REQUIRE(file, SEGMENT_TABLE, !file->is_paged, "%s has no segment", section_name(file, section));
  else
    REQUIRE(file, SEGMENT_TABLE,
            segment->p_vaddr == section->sh_addr && segment->p_filesz >= section->sh_size,
            "the segment of %s is elsewhere", section_name(file, section));
}

// A script may pad ARM's index, and its segment may leave out those zeros.
static void check_unwind_index(const struct file *file, const Elf64_Shdr *section) {
  const Elf64_Phdr *segment = find_segment(file, PT_ARM_EXIDX);
  if (!section || !segment) {
    check_table(file, PT_ARM_EXIDX, section);
    return;
  }
  Elf64_Shdr entries = *section;
  struct cursor bytes = slice(file->bytes, section->sh_offset, section->sh_size);
  while (entries.sh_addr < segment->p_vaddr && has_more(&bytes) && !take_number(&bytes, 1)) {
    entries.sh_addr++;
    entries.sh_size--;
  }
  bytes = slice_from(bytes, entries.sh_addr - section->sh_addr + segment->p_filesz);
  while (has_more(&bytes) && !take_number(&bytes, 1))
    entries.sh_size--;
  check_table(file, PT_ARM_EXIDX, &entries);
}

static void check_tables(const struct file *file) {
  check_table(file, PT_DYNAMIC, find_section(file, SHT_DYNAMIC));
  check_table(file, PT_INTERP, find_named_section(file, ".interp"));
  check_table(file, PT_GNU_EH_FRAME, find_named_section(file, ".eh_frame_hdr"));
  check_table(file, SEGMENT_SFRAME, find_named_section(file, ".sframe"));
  if (file->header.e_machine == EM_ARM)
    check_unwind_index(file, find_section(file, SHT_ARM_EXIDX));
  // Before PT_GNU_PROPERTY there was only PT_NOTE.
  if (find_segment(file, PT_GNU_PROPERTY))
    check_table(file, PT_GNU_PROPERTY, find_named_section(file, ".note.gnu.property"));

  const Elf64_Phdr *headers = find_segment(file, PT_PHDR), *path = find_segment(file, PT_INTERP);
  REQUIRE(file, SEGMENT_TABLE,
          !headers || (headers->p_offset == file->header.e_phoff &&
                       headers->p_filesz >= file->segment_count * file->header.e_phentsize),
          "PT_PHDR is not the program headers");
  REQUIRE(file, SEGMENT_TABLE,
          !path || string_at(slice(file->bytes, path->p_offset, path->p_filesz), 1),
          "PT_INTERP is not a string");
}

static void check_tls(const struct file *file) {
  const Elf64_Phdr *tls = find_segment(file, PT_TLS);
  REQUIRE(file, TLS, !tls || !tls->p_align || tls->p_vaddr % tls->p_align == 0,
          "the segment is misaligned");
  uint64_t end = 0;
  for (size_t i = 1; i < file->section_count; i++) {
    const Elf64_Shdr *section = &file->sections[i];
    const char *name = section_name(file, section);
    if (!(section->sh_flags & SHF_ALLOC) || !(section->sh_flags & SHF_TLS) || !section->sh_size)
      continue;
    if (!tls) {
      REQUIRE(file, TLS, !file->is_paged, "%s has no segment", name);
      continue;
    }
    bool is_zeros = section->sh_type == SHT_NOBITS;
    REQUIRE(file, TLS,
            is_within(section->sh_addr, section->sh_size, tls->p_vaddr,
                      is_zeros ? tls->p_memsz : tls->p_filesz),
            "%s is outside the segment", name);
    REQUIRE(file, TLS, section->sh_addralign <= tls->p_align || section->sh_addralign == 1,
            "%s is more aligned than the segment", name);
    REQUIRE(file, TLS, section->sh_addr >= end, "%s overlaps the section before it", name);
    end = section->sh_addr + section->sh_size;
  }
}

void check_segments(const struct file *file) {
  for (size_t i = 0; i < file->segment_count; i++) {
    const Elf64_Phdr *segment = &file->segments[i];
    check_bounds(file, segment, i);
    if (segment->p_type == PT_LOAD)
      check_congruence(file, segment);
    if (segment->p_filesz && is_read_from_memory(file, segment))
      REQUIRE(file, SEGMENT_MAPPED, is_mapped(file, segment),
              "no load maps segment %zu, of type %#x", i, segment->p_type);
  }
  check_order(file);
  for (size_t i = 1; i < file->load_count && file->is_paged; i++)
    check_neighbours(file, &file->loads[i - 1].header, &file->loads[i].header);
  if (!file->is_paged)
    check_physical_addresses(file);
  check_tables(file);
  check_tls(file);
  // Zero says that there is no entry.
  uint64_t entry = file->header.e_entry;
  if (entry && names_system(file))
    REQUIRE(file, ENTRY, is_code(file, entry), HEX " is not code", entry);
}
