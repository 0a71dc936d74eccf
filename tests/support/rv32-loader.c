// Stands in for a dynamic loader on RV32, for which Debian has no C library. It loads ./main and
// ./lib.so, binds calls lazily, and exits with what the program's entry point returns.
#include <elf.h>
#include <stddef.h>

enum { OPENAT = 56, READ = 63, EXIT = 93, MMAP = 222, AT_FDCWD = -100 };
enum { ANY_ACCESS = 7, PRIVATE_FIXED_ZEROS = 0x32, IMAGE_SIZE = 0x40000 };
enum { WORD = 1, RELATIVE = 3, COPY, JUMP_SLOT, DTPMOD, DTPREL = 8, TPREL = 10, TLSDESC = 12 };
enum { IRELATIVE = 58, TLS_BIAS = 0x800, TLS_BLOCK_SIZE = 256, FAILURE = 99 };

struct module {
  char *base;
  const Elf32_Dyn *dynamic;
  uint32_t tls_offset;
  int (*entry)(void);
};

static struct module modules[2];
static _Alignas(16) char tls[2 * TLS_BLOCK_SIZE];

// In assembly, below.
int system_call(int first, const void *second, size_t third, size_t fourth, int fifth, int number);
void resolve_lazily(void), read_descriptor(void);

__asm__("system_call: mv a7, a5; li a5, 0; ecall; ret\n"
        "read_descriptor: lw a0, 4(a0); jr t0\n"
        // The PLT's header leaves the module in t0, and the offset of the slot in t1.
        "resolve_lazily: addi sp, sp, -16; sw ra, (sp); sw a0, 4(sp)\n"
        "mv a0, t0; mv a1, t1; call bind_slot; mv t1, a0\n"
        "lw ra, (sp); lw a0, 4(sp); addi sp, sp, 16; jr t1");

static void leave(int status) {
  system_call(status, NULL, 0, 0, 0, EXIT);
}

static void copy(char *to, const char *from, size_t size) {
  while (size--)
    *to++ = *from++;
}

static uint32_t tag(const struct module *module, int wanted) {
  const Elf32_Dyn *entry = module->dynamic;
  while (entry->d_tag && entry->d_tag != wanted)
    entry++;
  return entry->d_un.d_val;
}

static void *table(const struct module *module, int wanted) {
  return module->base + tag(module, wanted);
}

static void load(struct module *module, const char *path, uintptr_t addr) {
  static _Alignas(4) char file[IMAGE_SIZE];
  system_call(system_call(AT_FDCWD, path, 0, 0, 0, OPENAT), file, sizeof file, 0, 0, READ);
  const Elf32_Ehdr *header = (const void *)file;
  system_call((int)addr, (void *)IMAGE_SIZE, ANY_ACCESS, PRIVATE_FIXED_ZEROS, -1, MMAP);
  module->base = header->e_type == ET_DYN ? (char *)addr : NULL;
  module->entry = (int (*)(void))(module->base + header->e_entry);
  module->tls_offset = (module - modules) * TLS_BLOCK_SIZE;
  const Elf32_Phdr *segment = (const void *)(file + header->e_phoff);
  for (int i = 0; i < header->e_phnum; i++, segment++) {
    if (segment->p_type == PT_LOAD)
      copy(module->base + segment->p_vaddr, file + segment->p_offset, segment->p_filesz);
    if (segment->p_type == PT_TLS)
      copy(tls + module->tls_offset, file + segment->p_offset, segment->p_filesz);
    if (segment->p_type == PT_DYNAMIC)
      module->dynamic = (const void *)(module->base + segment->p_vaddr);
  }
}

static int is_same(const char *left, const char *right) {
  while (*left && *left == *right)
    left++, right++;
  return *left == *right;
}

// Finds a relocation's symbol, and sets `*module` to the one that defines it.
static const Elf32_Sym *look_up(const struct module **module, const Elf32_Rela *reloc) {
  const Elf32_Sym *own = (Elf32_Sym *)table(*module, DT_SYMTAB) + ELF32_R_SYM(reloc->r_info);
  const char *name = (char *)table(*module, DT_STRTAB) + own->st_name;
  uint32_t type = ELF32_R_TYPE(reloc->r_info);
  for (int i = type == COPY; *name && i < 2; i++) {
    const Elf32_Sym *symbol = table(&modules[i], DT_SYMTAB);
    for (uint32_t left = ((uint32_t *)table(&modules[i], DT_HASH))[1]; left--; symbol++) {
      int is_offered = symbol->st_shndx || (symbol->st_value && type != JUMP_SLOT);
      if (is_offered && is_same(name, (char *)table(&modules[i], DT_STRTAB) + symbol->st_name))
        return *module = &modules[i], symbol;
    }
  }
  if (*name)
    leave(FAILURE);
  return own;
}

static uint32_t relocate(const struct module *module, const Elf32_Rela *reloc) {
  uint32_t *place = (uint32_t *)(module->base + reloc->r_offset);
  const Elf32_Sym *symbol = look_up(&module, reloc);
  uint32_t value = symbol->st_value + reloc->r_addend;
  switch (ELF32_R_TYPE(reloc->r_info)) {
  case WORD:
  case RELATIVE:
  case JUMP_SLOT:
    return *place = (uintptr_t)module->base + value;
  case IRELATIVE:
    return *place = ((uint32_t(*)(void))(module->base + value))();
  case COPY:
    copy((char *)place, module->base + value, symbol->st_size);
    return 0;
  case DTPMOD: // The program's __tls_get_addr adds this to the thread pointer.
    return *place = module->tls_offset;
  case DTPREL:
    return *place = value - TLS_BIAS;
  case TPREL:
    return *place = module->tls_offset + value;
  case TLSDESC:
    place[0] = (uintptr_t)read_descriptor;
    return place[1] = module->tls_offset + value;
  default:
    leave(FAILURE);
    return 0;
  }
}

uint32_t bind_slot(const struct module *module, uint32_t slot_offset) {
  return relocate(module, (Elf32_Rela *)table(module, DT_JMPREL) + slot_offset / 4);
}

static void relocate_module(const struct module *module) {
  const Elf32_Rela *reloc = table(module, DT_RELA);
  for (size_t left = tag(module, DT_RELASZ) / sizeof *reloc; left--; reloc++)
    relocate(module, reloc);
  reloc = table(module, DT_JMPREL);
  for (size_t left = tag(module, DT_PLTRELSZ) / sizeof *reloc; left--; reloc++) {
    uint32_t *reserved = table(module, DT_PLTGOT);
    reserved[0] = (uintptr_t)resolve_lazily;
    reserved[1] = (uintptr_t)module;
    if (ELF32_R_TYPE(reloc->r_info) == JUMP_SLOT)
      *(uint32_t *)(module->base + reloc->r_offset) += (uintptr_t)module->base;
    else
      relocate(module, reloc);
  }
}

void _start(void) {
  load(&modules[0], "main", 0x10000);
  load(&modules[1], "lib.so", 0x90000000);
  relocate_module(&modules[1]);
  relocate_module(&modules[0]);
  __asm__ volatile("mv tp, %0" : : "r"(tls));
  leave(modules[0].entry());
}
