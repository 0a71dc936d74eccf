// The relocations that a loader, or the start-up code of a static program, applies.
#include "checks.h"
#include "dynamic.h"
#include "packed.h"

enum { ARRAY_COUNT = 3 };
enum { TAG_AARCH64_MEMTAG_GLOBALS = 0x7000000d };
enum { TAG_X86_64_PLT = 0x70000000, TAG_X86_64_PLTSZ = 0x70000001, TAG_X86_64_PLTENT = 0x70000003 };

struct walk {
  const struct dynamic *dynamic;
  const Elf64_Phdr *relro;
  bool may_write_text, is_lazy, has_tls, has_variant_call_tag;
  struct range constructors[ARRAY_COUNT];
  uint8_t *relocated; // A bit for each byte of the file: whether it is relocated.
  // About the table that is being walked.
  bool has_addends, is_plt, is_signed_relr, has_run_resolver;
};

static uint64_t word_at(const struct file *file, uint64_t address) {
  return element(memory_from(file, address), 0, file->bytes.word_size);
}

// Returns whether any of those bytes was marked before.
static bool mark_place(struct walk *walk, uint64_t address, uint64_t size) {
  const struct file *file = walk->dynamic->file;
  struct cursor memory = slice(memory_from(file, address), 0, size);
  uint64_t start = memory.bytes - file->bytes.bytes;
  bool was_marked = false;
  for (uint64_t offset = start; offset < start + memory.size; offset++) {
    was_marked |= walk->relocated[offset / 8] >> offset % 8 & 1;
    walk->relocated[offset / 8] |= 1 << offset % 8;
  }
  return was_marked;
}

static void check_place(struct walk *walk, uint64_t place, uint32_t type, const Elf64_Sym *symbol) {
  const struct file *file = walk->dynamic->file;
  const struct machine *machine = file->machine;
  uint64_t size = 2; // The narrowest field.
  if (type == machine->copy)
    size = symbol->st_size;
  else if (type == machine->tls_descriptor)
    size = 2 * file->bytes.word_size;
  else if (type == machine->relative || type == machine->irelative || type == machine->jump_slot)
    size = file->bytes.word_size;
  REQUIRE(file, RELOC_PLACE, is_loaded(file, place, size, walk->may_write_text ? 0 : PF_W),
          HEX " is not writable", place);
  // PowerPC's loader runs the resolvers in the PLT's table again, but only if it binds at once.
  bool may_repeat = (machine->number == EM_PPC || machine->number == EM_PPC64) &&
                    type == machine->irelative && walk->is_plt;
  REQUIRE(file, RELOC_PLACE, type == machine->copy || !mark_place(walk, place, size) || may_repeat,
          HEX " is relocated twice", place);
}

static void check_symbol(const struct walk *walk, uint64_t place, uint32_t type,
                         const Elf64_Sym *symbol) {
  const struct file *file = walk->dynamic->file;
  const struct machine *machine = file->machine;
  const char *name = dynamic_string(walk->dynamic, symbol->st_name);
  unsigned kind = ELF64_ST_TYPE(symbol->st_info);
  bool is_defined = symbol->st_shndx != SHN_UNDEF;
  REQUIRE(file, RELOC_SYMBOL, is_defined || ELF64_ST_BIND(symbol->st_info) != STB_LOCAL,
          "%s is local and undefined", name);
  if (machine_is_thread_local(machine, type))
    REQUIRE(file, RELOC_SYMBOL,
            kind == STT_TLS || kind == STT_SECTION || (kind == STT_NOTYPE && !is_defined),
            "%s is not thread-local", name);
  if (type == machine->copy) {
    REQUIRE(file, RELOC_SYMBOL, is_defined && symbol->st_value == place && kind != STT_TLS,
            "%s is not defined where it is copied to", name);
    REQUIRE(file, RELOC_COPY, symbol->st_size, "the copy of %s has no size", name);
  }
  if (type == machine->jump_slot && symbol->st_other & machine->variant_call_mark)
    REQUIRE(file, DYNAMIC_TAGS, walk->has_variant_call_tag,
            "no tag announces the calling convention of %s", name);
}

// A pointer may be some way outside its array, but not gigabytes.
static bool is_near_image(const struct file *file, uint64_t address) {
  uint64_t slack = UINT64_C(1) << 32, start = file->loads[0].header.p_vaddr;
  return file->load_count &&
         address - start + slack <= file->loads[file->load_count - 1].reach - start + 2 * slack;
}

// On x86-64 a slot's addend is zero, unless tags describe the PLT. It is then the address of the
// slot's jump, and the loader may overwrite the aligned entry around that.
static void check_plt_mark(const struct dynamic *dynamic, Elf64_Rela reloc) {
  const struct file *file = dynamic->file;
  uint64_t jump = wrap(file, reloc.r_addend), start = tag_value(dynamic, TAG_X86_64_PLT);
  uint64_t entry_size = tag_value(dynamic, TAG_X86_64_PLTENT);
  REQUIRE(file, RELOC_VALUE,
          has_tag(dynamic, TAG_X86_64_PLT)
              ? entry_size && start % entry_size == 0 && is_code(file, jump) &&
                    jump - start < tag_value(dynamic, TAG_X86_64_PLTSZ)
              : !jump,
          "the addend of the slot at " HEX " is not in a marked PLT", reloc.r_offset);
}

// On 64-bit PowerPC the loader ignores what a lazy slot holds. It points slot n, after two of its
// own, at instruction n of a run that DT_PPC64_GLINK locates.
static void check_lazy_entry(const struct dynamic *dynamic, uint64_t place) {
  const struct file *file = dynamic->file;
  uint64_t number = (place - tag_value(dynamic, DT_PLTGOT)) / 8 - 2;
  uint64_t entry = tag_value(dynamic, DT_PPC64_GLINK) + 32 + 4 * number;
  REQUIRE(file, RELOC_VALUE,
          has_tag(dynamic, DT_PPC64_GLINK) && is_code(file, entry) &&
              (!memory_from(file, place).size || !word_at(file, place) ||
               word_at(file, place) == entry),
          "DT_PPC64_GLINK does not lead to the entry for the lazy slot at " HEX, place);
}

static void check_destination(const struct walk *walk, Elf64_Rela reloc) {
  const struct file *file = walk->dynamic->file;
  uint32_t type = ELF64_R_TYPE(reloc.r_info);
  uint64_t place = reloc.r_offset;
  if (type == file->machine->jump_slot && walk->is_plt && walk->is_lazy) {
    REQUIRE(file, RELRO_WRITTEN, !is_protected_by_relro(file, walk->relro, place),
            "the lazy slot at " HEX " becomes read-only", place);
    if (file->machine->number == EM_PPC64)
      check_lazy_entry(walk->dynamic, place);
    else // The loader itself fills a PLT that is not in the file, as PowerPC's old one is not.
      REQUIRE(file, RELOC_VALUE,
              !memory_from(file, place).size || is_code(file, word_at(file, place)),
              "the lazy slot at " HEX " does not lead to code", place);
  }
  if (type == file->machine->jump_slot && file->machine->number == EM_X86_64)
    check_plt_mark(walk->dynamic, reloc);
  if (type != file->machine->relative && type != file->machine->irelative)
    return;
  uint64_t value = walk->has_addends ? wrap(file, reloc.r_addend) : word_at(file, place);
  if (type == file->machine->irelative) {
    REQUIRE(file, RELOC_VALUE, is_code(file, value), "the resolver for " HEX " is " HEX, place,
            value);
    return;
  }
  REQUIRE(file, RELOC_VALUE, is_near_image(file, value), "the pointer at " HEX " is " HEX, place,
          value);
  for (const struct range *array = walk->constructors; array < walk->constructors + ARRAY_COUNT;
       array++)
    if (place - array->start < array->size)
      REQUIRE(file, CONSTRUCTORS, is_code(file, value), "the entry at " HEX " is " HEX, place,
              value);
}

// A signed pointer's place has its schema in the upper half, where bit 62 and bits 59 to 48 are
// reserved, and its addend in the lower half if it is packed. Returns the like plain relocation.
static Elf64_Rela check_signing(const struct walk *walk, Elf64_Rela reloc) {
  const struct file *file = walk->dynamic->file;
  uint32_t plain_type = walk->is_signed_relr
                            ? file->machine->relative
                            : machine_unsigned_type(file->machine, ELF64_R_TYPE(reloc.r_info));
  if (!plain_type)
    return reloc;
  uint64_t word = word_at(file, reloc.r_offset);
  bool may_use_low_half =
      walk->is_signed_relr ||
      (plain_type == file->machine->relative && has_tag(walk->dynamic, TAG_AARCH64_MEMTAG_GLOBALS));
  REQUIRE(file, RELOC_SCHEMA,
          !(word & UINT64_C(0x4fff000000000000)) && (may_use_low_half || !(uint32_t)word),
          "the signed pointer at " HEX " holds " HEX, reloc.r_offset, word);
  reloc.r_info = ELF64_R_INFO(ELF64_R_SYM(reloc.r_info), plain_type);
  if (walk->is_signed_relr)
    reloc.r_addend = (int32_t)word;
  return reloc;
}

static void visit(void *context, Elf64_Rela reloc) {
  struct walk *walk = context;
  reloc = check_signing(walk, reloc);
  const struct file *file = walk->dynamic->file;
  const struct machine *machine = file->machine;
  uint32_t type = ELF64_R_TYPE(reloc.r_info), index = ELF64_R_SYM(reloc.r_info);
  uint64_t place = reloc.r_offset;
  if (!type ||
      !REQUIRE(file, RELOC_TYPE, machine_is_dynamic(machine, type), "type %u at " HEX, type,
               place) ||
      !REQUIRE(file, RELOC_SYMBOL, !index || index < walk->dynamic->symbol_count,
               "the symbol for " HEX " is past the table", place))
    return;
  if (walk->is_plt && walk->is_lazy && machine->jump_slot)
    REQUIRE(file, RELOC_TYPE,
            type == machine->jump_slot || type == machine->irelative ||
                type == machine->tls_descriptor,
            "type %u at " HEX " cannot be lazy", type, place);
  Elf64_Sym symbol = index ? dynamic_symbol(walk->dynamic, index) : (Elf64_Sym){0};
  if (index)
    check_symbol(walk, place, type, &symbol);
  else
    REQUIRE(file, RELOC_SYMBOL,
            type != machine->copy && type != machine->jump_slot &&
                (walk->has_tls || !machine_is_thread_local(machine, type)),
            "type %u at " HEX " needs a symbol", type, place);
  check_place(walk, place, type, &symbol);
  check_destination(walk, reloc);

  // A resolver may read whatever the other relocations write.
  if (type == machine->irelative ||
      (ELF64_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC && symbol.st_shndx != SHN_UNDEF))
    walk->has_run_resolver = true;
  else if (!walk->is_plt)
    REQUIRE(file, RELOC_ORDER, !walk->has_run_resolver,
            "a resolver runs before " HEX " is relocated", place);
}

static void walk_plain(struct walk *walk, struct cursor table, bool has_addends,
                       uint64_t relative_count) {
  const struct file *file = walk->dynamic->file;
  walk->has_addends = has_addends;
  REQUIRE(file, RELOC_COUNT, relative_count <= table.size / reloc_entry_size(file, has_addends),
          "the count is larger than the table");
  for (uint64_t i = 0; has_more(&table); i++) {
    Elf64_Rela reloc = take_reloc(&table, has_addends);
    REQUIRE(file, RELOC_COUNT,
            i >= relative_count || !file->machine->relative ||
                ELF64_R_TYPE(reloc.r_info) == file->machine->relative,
            "relocation %" PRIu64 " is not relative", i);
    if (REQUIRE(file, DYNAMIC_TABLES, !table.has_failed, "a table ends inside a relocation"))
      visit(walk, reloc);
  }
}

static struct cursor table_of(const struct dynamic *dynamic, int64_t tag, int64_t size_tag) {
  return slice(tag_memory(dynamic, tag), 0, tag_value(dynamic, size_tag));
}

// The main table may take in the PLT's at its end.
static struct cursor without_plt(struct cursor table, struct cursor plt) {
  bool takes_in = plt.size <= table.size && table.bytes + table.size == plt.bytes + plt.size;
  return slice(table, 0, table.size - (takes_in ? plt.size : 0));
}

static void walk_packed(struct walk *walk, int64_t tag, int64_t size_tag) {
  const struct file *file = walk->dynamic->file;
  struct cursor table = table_of(walk->dynamic, tag, size_tag);
  if (!table.size)
    return;
  walk->is_signed_relr = tag == TAG_AARCH64_AUTH_RELR;
  walk->has_addends = tag == TAG_ANDROID_RELA || walk->is_signed_relr;
  REQUIRE(file, RELOC_ENCODING,
          tag == DT_RELR || tag == TAG_ANDROID_RELR || walk->is_signed_relr
              ? unpack_relr(file, table, visit, walk)
              : unpack_android(file, table, walk->has_addends, visit, walk),
          "the table of tag " HEX " is malformed", tag);
  walk->is_signed_relr = false;
}

static void walk_tags(struct walk *walk) {
  const struct dynamic *dynamic = walk->dynamic;
  struct cursor plt = table_of(dynamic, DT_JMPREL, DT_PLTRELSZ);
  walk_packed(walk, DT_RELR, DT_RELRSZ);
  if (dynamic->file->machine->number == EM_AARCH64)
    walk_packed(walk, TAG_AARCH64_AUTH_RELR, TAG_AARCH64_AUTH_RELRSZ);
  walk_packed(walk, TAG_ANDROID_RELR, TAG_ANDROID_RELRSZ);
  walk_packed(walk, TAG_ANDROID_REL, TAG_ANDROID_RELSZ);
  walk_packed(walk, TAG_ANDROID_RELA, TAG_ANDROID_RELASZ);
  walk_plain(walk, without_plt(table_of(dynamic, DT_REL, DT_RELSZ), plt), false,
             tag_value(dynamic, DT_RELCOUNT));
  walk_plain(walk, without_plt(table_of(dynamic, DT_RELA, DT_RELASZ), plt), true,
             tag_value(dynamic, DT_RELACOUNT));
  walk->is_plt = true;
  walk_plain(walk, plt, tag_value(dynamic, DT_PLTREL) == DT_RELA, 0);
}

static void walk_sections(struct walk *walk) {
  const struct file *file = walk->dynamic->file;
  for (size_t i = 1; i < file->section_count; i++) {
    const Elf64_Shdr *section = &file->sections[i];
    if ((section->sh_type == SHT_REL || section->sh_type == SHT_RELA) &&
        section->sh_flags & SHF_ALLOC)
      walk_plain(walk, section_contents(file, section), section->sh_type == SHT_RELA, 0);
  }
}

static struct range find_array(const struct dynamic *dynamic, int64_t tag, int64_t size_tag,
                               uint32_t type) {
  const Elf64_Shdr *section = dynamic->tag_count ? NULL : find_section(dynamic->file, type);
  if (section)
    return (struct range){.start = section->sh_addr,
                          .size = section_contents(dynamic->file, section).size};
  return (struct range){.start = tag_value(dynamic, tag),
                        .size = table_of(dynamic, tag, size_tag).size};
}

// Android's start files bound these arrays with 0 and -1, which its loader passes over.
static void check_unrelocated_constructors(struct walk *walk, struct range array) {
  const struct file *file = walk->dynamic->file;
  for (uint64_t offset = 0; offset < array.size; offset += file->bytes.word_size) {
    uint64_t place = array.start + offset, value = word_at(file, place);
    if (!mark_place(walk, place, 1) && value && value != wrap(file, UINT64_MAX))
      REQUIRE(file, CONSTRUCTORS, file->header.e_type == ET_EXEC && is_code(file, value),
              "the entry at " HEX " is " HEX ", and is not relocated", place, value);
  }
}

void check_relocs(const struct dynamic *dynamic) {
  const struct file *file = dynamic->file;
  uint64_t flags = tag_value(dynamic, DT_FLAGS);
  struct walk walk = {
      .dynamic = dynamic,
      .relro = find_segment(file, PT_GNU_RELRO),
      .may_write_text = !file->is_paged || has_tag(dynamic, DT_TEXTREL) || flags & DF_TEXTREL,
      .is_lazy = !has_tag(dynamic, DT_BIND_NOW) && !(flags & DF_BIND_NOW) &&
                 !(tag_value(dynamic, DT_FLAGS_1) & DF_1_NOW),
      .has_tls = find_segment(file, PT_TLS),
      .has_variant_call_tag = has_tag(dynamic, file->machine->variant_call_tag),
      .constructors = {find_array(dynamic, DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ, SHT_PREINIT_ARRAY),
                       find_array(dynamic, DT_INIT_ARRAY, DT_INIT_ARRAYSZ, SHT_INIT_ARRAY),
                       find_array(dynamic, DT_FINI_ARRAY, DT_FINI_ARRAYSZ, SHT_FINI_ARRAY)},
      .relocated = allocate(file->bytes.size / 8, 1)};
  if (is_static_program(file))
    walk_sections(&walk);
  else
    walk_tags(&walk);
  for (int i = 0; i < ARRAY_COUNT && file->is_paged; i++)
    check_unrelocated_constructors(&walk, walk.constructors[i]);
  free(walk.relocated);
}
