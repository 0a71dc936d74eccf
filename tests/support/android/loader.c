// loader PROGRAM: stands in for bionic's loader. It maps a program that has no C library and the
// libraries that it needs, relocates them in bionic's order, and exits with what the entry point
// returns. As in bionic, binding is eager, and RELRO grows to whole pages of the largest size.
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "loader_machine.h"

enum { MODULE_LIMIT = 4, TLS_SIZE = 1024, WORD_BITS = 8 * sizeof(word) };
enum { ANDROID_REL = 0x6000000f, ANDROID_RELA = 0x60000011, ANDROID_RELR = 0x6fffe000 };
enum { SHARES_INFO = 1, SHARES_STEP = 2, SHARES_ADDEND = 4, HAS_ADDENDS = 8 };
enum { MEMTAG_GLOBALS = 0x7000000d, MEMTAG_GLOBALS_SIZE = 0x7000000f, GRANULE = 16 };

static const bool is_rela = WORD_BITS == 64;

struct module {
  char *base;
  const ElfW(Ehdr) * header;
  const ElfW(Phdr) * segments;
  const ElfW(Dyn) * dynamic;
  word page_size;
  char *tls;
};

struct reloc {
  word offset, info, addend;
};

static struct module modules[MODULE_LIMIT];
static size_t module_count;

// This program's only thread-local variable lies next to the thread pointer, which is where the
// loaded program expects its own. The alignment skips the slots that bionic reserves on Arm.
static __thread char tls_area[TLS_SIZE] __attribute__((aligned(8 * sizeof(word))));

static word tag(const struct module *module, word wanted) {
  for (const ElfW(Dyn) *entry = module->dynamic; entry->d_tag; entry++)
    if ((word)entry->d_tag == wanted)
      return entry->d_un.d_val;
  return 0;
}

static void *table(const struct module *module, word wanted) {
  return tag(module, wanted) ? module->base + tag(module, wanted) : NULL;
}

static const ElfW(Phdr) * segment_of(const struct module *module, word type) {
  for (size_t i = 0; i < module->header->e_phnum; i++)
    if (module->segments[i].p_type == type)
      return &module->segments[i];
  return NULL;
}

static word round_up(word value, word alignment) {
  return (value + alignment - 1) & -alignment;
}

static void protect(const struct module *module, const ElfW(Phdr) * segment, int rights) {
  word begin = segment->p_vaddr & -module->page_size;
  word end = round_up(segment->p_vaddr + segment->p_memsz, module->page_size);
  if (mprotect(module->base + begin, end - begin, rights) != 0)
    err(1, "mprotect");
}

static void map(struct module *module, const char *path) {
  enum { IMAGE_SIZE = 1 << 22 };
  int descriptor = open(path, O_RDONLY);
  const char *file = mmap(NULL, IMAGE_SIZE, PROT_READ, MAP_PRIVATE, descriptor, 0);
  module->base = mmap(NULL, IMAGE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (file == MAP_FAILED || module->base == MAP_FAILED)
    err(1, "%s", path);
  module->header = (const void *)file;
  module->segments = (const void *)(file + module->header->e_phoff);
  module->page_size = segment_of(module, PT_LOAD)->p_align;
  module->base += -(word)module->base % module->page_size;
  module->dynamic = (void *)(module->base + segment_of(module, PT_DYNAMIC)->p_vaddr);
  for (size_t i = 0; i < module->header->e_phnum; i++) {
    const ElfW(Phdr) *load = &module->segments[i];
    if (load->p_type != PT_LOAD)
      continue;
    memcpy(module->base + load->p_vaddr, file + load->p_offset, load->p_filesz);
    protect(module, load,
            PROT_READ | (load->p_flags & PF_W ? PROT_WRITE | PROT_TAGS : 0) |
                (load->p_flags & PF_X ? PROT_EXEC : 0));
  }
}

// The blocks run away from the thread pointer, the program's first.
static void place_tls(struct module *module) {
  static word used = TLS_CONTROL_SIZE;
  const ElfW(Phdr) *tls = segment_of(module, PT_TLS);
  if (!tls)
    return;
  used = round_up(used + (IS_TLS_BELOW ? tls->p_memsz : 0), tls->p_align);
  module->tls = (char *)__builtin_thread_pointer() + (IS_TLS_BELOW ? -used : used);
  used += IS_TLS_BELOW ? 0 : tls->p_memsz;
  if (module->tls < tls_area || module->tls + tls->p_memsz > tls_area + TLS_SIZE)
    errx(1, "the TLS segment is underaligned or too large");
  memcpy(module->tls, module->base + tls->p_vaddr, tls->p_filesz);
}

TLS_CALL static void *tls_get_addr(const word *index) {
  return modules[index[0] - 1].tls + index[1] + TLS_BIAS;
}

static const ElfW(Sym) * look_up(const struct module *module, const char *name) {
  const ElfW(Sym) *symbols = table(module, DT_SYMTAB);
  const char *names = table(module, DT_STRTAB);
  const uint32_t *header = table(module, DT_GNU_HASH);
  const word *bloom = (const word *)(header + 4);
  const uint32_t *buckets = (const uint32_t *)(bloom + header[2]);
  uint32_t hash = 5381;
  for (const char *at = name; *at; at++)
    hash = hash * 33 + (uint8_t)*at;
  word bits = bloom[hash / WORD_BITS & (header[2] - 1)];
  if (!(bits >> hash % WORD_BITS & bits >> (hash >> header[3]) % WORD_BITS & 1))
    return NULL;
  for (uint32_t index = buckets[hash % header[0]]; index; index++) {
    unsigned binding = ELF64_ST_BIND(symbols[index].st_info);
    if (strcmp(names + symbols[index].st_name, name) == 0 &&
        (binding == STB_GLOBAL || binding == STB_WEAK))
      return &symbols[index];
    if (buckets[header[0] + index - header[1]] & 1)
      break;
  }
  return NULL;
}

// The symbol's address, or for TLS its offset. Sets `owner` to the module that defines it.
static word bind(const struct module **owner, word index) {
  const ElfW(Sym) *reference = (const ElfW(Sym) *)table(*owner, DT_SYMTAB) + index;
  const char *name = (const char *)table(*owner, DT_STRTAB) + reference->st_name;
  if (strstr(name, "__tls_get_addr"))
    return (word)tls_get_addr;
  for (*owner = modules; *owner < modules + module_count; ++*owner) {
    const ElfW(Sym) *symbol = look_up(*owner, name);
    if (symbol && ELF64_ST_TYPE(symbol->st_info) == STT_TLS)
      return symbol->st_value;
    if (symbol)
      return (word)with_tag((*owner)->base + symbol->st_value);
  }
  if (ELF64_ST_BIND(reference->st_info) != STB_WEAK)
    errx(1, "cannot locate %s", name);
  return 0;
}

static void apply(const struct module *module, struct reloc reloc) {
  word index = reloc.info >> (is_rela ? 32 : 8),
       type = is_rela ? (uint32_t)reloc.info : (uint8_t)reloc.info;
  unaligned_word *place = with_tag(module->base + reloc.offset);
  word addend = is_rela ? reloc.addend : *place;
  const struct module *owner = module;
  word value = index ? bind(&owner, index) : 0;
  word tag_offset = tag(module, MEMTAG_GLOBALS) ? *place : 0;
  word tls_offset = (word)owner->tls - (word)__builtin_thread_pointer() + value + addend;
  if (type == TYPE_WORD)
    *place = value + addend;
  else if (type == TYPE_GOT_SLOT || type == TYPE_PLT_SLOT)
    *place = value + reloc.addend;
  else if (type == TYPE_RELATIVE)
    *place = (word)with_tag(module->base + addend + tag_offset) - tag_offset;
  else if (type == TYPE_IRELATIVE)
    *place = ((word(*)(void))(module->base + addend))();
  else if (type == TYPE_TLS_MODULE)
    *place = (word)(owner - modules) + 1;
  else if (type == TYPE_DTP_OFFSET)
    *place = value + addend - TLS_BIAS;
  else if (type == TYPE_TP_OFFSET)
    *place = tls_offset;
  else if (!fill_descriptor(type, place, tls_offset))
    errx(1, "unknown relocation type %u", (unsigned)type);
}

static void apply_relr(const struct module *module, const word *words, word size) {
  word next = 0;
  for (size_t i = 0; i < size / sizeof(word); i++) {
    bool is_bitmap = words[i] & 1;
    word begin = is_bitmap ? next : words[i], offset = begin;
    for (word bits = is_bitmap ? words[i] >> 1 : 1; bits; bits >>= 1, offset += sizeof(word))
      if (bits & 1) {
        char **place = with_tag(module->base + offset);
        *place = with_tag(module->base + (word)*place);
      }
    next = begin + (is_bitmap ? WORD_BITS - 1 : 1) * sizeof(word);
  }
}

static word next_number(const uint8_t **at, bool is_signed) {
  word value = 0;
  unsigned shift = 0;
  do {
    value |= (word)(**at & 0x7f) << shift;
    shift += 7;
  } while (*(*at)++ & 0x80);
  return is_signed && shift < WORD_BITS && ((*at)[-1] & 0x40) ? value | (word)-1 << shift : value;
}

static void apply_packed(const struct module *module, const uint8_t *at) {
  if (memcmp(at, "APS2", 4) != 0)
    errx(1, "bad header of packed relocations");
  at += 4;
  word left = next_number(&at, true);
  struct reloc reloc = {.offset = next_number(&at, true)};
  while (left) {
    word count = next_number(&at, true), flags = next_number(&at, true);
    word step = flags & SHARES_STEP ? next_number(&at, true) : 0;
    if (flags & SHARES_INFO)
      reloc.info = next_number(&at, true);
    if (!(flags & HAS_ADDENDS))
      reloc.addend = 0;
    else if (!is_rela)
      errx(1, "packed addends on a REL target");
    else if (flags & SHARES_ADDEND)
      reloc.addend += next_number(&at, true);
    for (left -= count; count; count--) {
      reloc.offset += flags & SHARES_STEP ? step : next_number(&at, true);
      if (!(flags & SHARES_INFO))
        reloc.info = next_number(&at, true);
      if ((flags & (HAS_ADDENDS | SHARES_ADDEND)) == HAS_ADDENDS)
        reloc.addend += next_number(&at, true);
      apply(module, reloc);
    }
  }
}

static void apply_plain(const struct module *module, const word *words, word size) {
  for (size_t i = 0; i < size / sizeof(word); i += 2 + is_rela)
    apply(module, (struct reloc){words[i], words[i + 1], is_rela ? words[i + 2] : 0});
}

// Neighbours get different tags, and none gets 0, which is that of all other memory.
static void tag_globals(const struct module *module) {
  const uint8_t *at = table(module, MEMTAG_GLOBALS), *start = at;
  char *addr = module->base;
  for (unsigned n = 0; (word)(at - start) < tag(module, MEMTAG_GLOBALS_SIZE); n++) {
    word number = next_number(&at, false);
    addr += number / 8 * GRANULE;
    for (word count = number % 8 ? number % 8 : next_number(&at, false) + 1; count; count--) {
      set_tag(addr, 1 + n % 15);
      addr += GRANULE;
    }
  }
}

static void relocate(const struct module *module) {
  apply_relr(module, table(module, DT_RELR), tag(module, DT_RELRSZ));
  apply_relr(module, table(module, ANDROID_RELR), tag(module, ANDROID_RELR + 1));
  if (tag(module, is_rela ? ANDROID_RELA : ANDROID_REL))
    apply_packed(module, table(module, is_rela ? ANDROID_RELA : ANDROID_REL));
  apply_plain(module, table(module, is_rela ? DT_RELA : DT_REL),
              tag(module, is_rela ? DT_RELASZ : DT_RELSZ));
  apply_plain(module, table(module, DT_JMPREL), tag(module, DT_PLTRELSZ));
  if (segment_of(module, PT_GNU_RELRO))
    protect(module, segment_of(module, PT_GNU_RELRO), PROT_READ | PROT_TAGS);
  void (**constructors)(void) = table(module, DT_INIT_ARRAY);
  for (size_t i = 0; i < tag(module, DT_INIT_ARRAYSZ) / sizeof(word); i++)
    constructors[i]();
}

int main(int argc, char **argv) {
  if (argc != 2)
    errx(2, "usage: loader PROGRAM");
  enable_tags();
  map(&modules[module_count++], argv[1]);
  for (const ElfW(Dyn) *entry = modules->dynamic; entry->d_tag; entry++)
    if (entry->d_tag == DT_NEEDED && module_count < MODULE_LIMIT)
      map(&modules[module_count++], (const char *)table(modules, DT_STRTAB) + entry->d_un.d_val);
  for (size_t i = 0; i < module_count; i++) {
    place_tls(&modules[i]);
    tag_globals(&modules[i]);
  }
  for (size_t i = module_count; i--;)
    relocate(&modules[i]);
  return ((int (*)(void))(modules->base + modules->header->e_entry))();
}
