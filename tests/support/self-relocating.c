// A static PIE that relocates itself, for PPC64LE and s390x, whose C libraries cannot. The
// target's _start calls `begin`, and exits with the result: the number of the check that failed.
#include <elf.h>

#ifdef __s390x__
enum { RELATIVE = R_390_RELATIVE, IRELATIVE = R_390_IRELATIVE };
#else
enum { RELATIVE = R_PPC64_RELATIVE, IRELATIVE = R_PPC64_IRELATIVE };
#endif

#define HIDDEN __attribute__((visibility("hidden")))
extern HIDDEN char __ehdr_start[];
extern HIDDEN const Elf64_Dyn _DYNAMIC[];

static int resolver_calls;
int variable = 7;
static int chosen(void) {
  return variable;
}
__attribute__((used)) static void *resolve(void) {
  resolver_calls++;
  return chosen;
}
int indirect(void) __attribute__((ifunc("resolve")));
extern int absent(void) __attribute__((weak));
int (*volatile functions[])(void) = {chosen, indirect, absent};
int *volatile pointers[80] = {[0 ... 79] = &variable};

__attribute__((noinline)) static int check(void) {
  const int facts[] = {__ehdr_start != (char *)0,
                       pointers[0] == &variable && pointers[79] == &variable,
                       functions[0]() == 7 && functions[1]() == 7 && indirect() == 7,
                       functions[1] == indirect,
                       !functions[2] && !absent,
                       resolver_calls == 1};
  for (unsigned i = 0; i < sizeof facts / sizeof *facts; i++)
    if (!facts[i])
      return (int)i + 2;
  return 0;
}

static Elf64_Xword tag_value(Elf64_Sxword tag) {
  const Elf64_Dyn *entry = _DYNAMIC;
  while (entry->d_tag != DT_NULL && entry->d_tag != tag)
    entry++;
  return entry->d_un.d_val;
}

static void apply_packed(char *base) {
  const Elf64_Relr *words = (const Elf64_Relr *)(base + tag_value(DT_RELR));
  char **next = 0;
  for (unsigned i = 0; i < tag_value(DT_RELRSZ) / sizeof *words; i++) {
    if (words[i] & 1) {
      for (unsigned bit = 1; bit < 64; bit++, next++)
        if (words[i] >> bit & 1)
          *next += (Elf64_Addr)base;
    } else {
      next = (char **)(base + words[i]);
      *next++ += (Elf64_Addr)base;
    }
  }
}

// Fails at a type that would need a loader.
static int apply(char *base, Elf64_Sxword table_tag, Elf64_Sxword size_tag) {
  const Elf64_Rela *relocs = (const Elf64_Rela *)(base + tag_value(table_tag));
  for (unsigned i = 0; i < tag_value(size_tag) / sizeof *relocs; i++) {
    char *value = base + relocs[i].r_addend;
    if (relocs[i].r_info == IRELATIVE)
      value = ((char *(*)(void))value)();
    else if (relocs[i].r_info != RELATIVE)
      return 0;
    *(char **)(base + relocs[i].r_offset) = value;
  }
  return 1;
}

int begin(void) {
  apply_packed(__ehdr_start);
  if (!apply(__ehdr_start, DT_RELA, DT_RELASZ) || !apply(__ehdr_start, DT_JMPREL, DT_PLTRELSZ))
    return 1;
  return check();
}
