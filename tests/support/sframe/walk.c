// Walks the stack with nothing but the program's own SFrame table, as a profiler does, and prints
// the functions up to main. It needs -D_GNU_SOURCE, and -rdynamic so that they have names.
#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEGMENT_TYPE = 0x6474e554, HEADER_SIZE = 28, IS_SORTED = 1, COUNTS_FROM_ENTRY = 4 };

struct frame {
  uintptr_t pc, sp, fp;
};

static const uint8_t *table;

static int64_t number(const uint8_t *at, unsigned size) {
  uint64_t value = 0;
  memcpy(&value, at, size);
  return (int64_t)(value << (64 - 8 * size)) >> (64 - 8 * size);
}

static void require(int condition, const char *complaint) {
  if (!condition) {
    fprintf(stderr, "%s\n", complaint);
    exit(1);
  }
}

static int find_table(struct dl_phdr_info *info, size_t size, void *context) {
  (void)size, (void)context;
  for (int i = 0; i < info->dlpi_phnum; i++)
    if (info->dlpi_phdr[i].p_type == SEGMENT_TYPE)
      table = (const uint8_t *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);
  return 1;
}

static const uint8_t *entry_at(int64_t index) {
  static const int sizes[] = {0, 17, 20, 16};
  return table + HEADER_SIZE + number(table + 20, 4) + index * sizes[table[2]];
}

static uintptr_t start_of(const uint8_t *entry) {
  return (uintptr_t)(table[3] & COUNTS_FROM_ENTRY ? entry : table) +
         number(entry, table[2] == 3 ? 8 : 4);
}

static const uint8_t *search(uintptr_t pc) {
  int64_t low = 0, high = number(table + 8, 4);
  while (high - low > 1) {
    int64_t middle = (low + high) / 2;
    *(start_of(entry_at(middle)) <= pc ? &low : &high) = middle;
  }
  return entry_at(low);
}

// The info byte of the row for `pc`. The row's offsets follow it.
static const uint8_t *find_row(uintptr_t pc) {
  const uint8_t *entry = search(pc), *fields = entry + (table[2] == 3 ? 8 : 4), *found = NULL;
  uintptr_t offset = pc - start_of(entry);
  require(offset < (uintptr_t)number(fields, 4), "no function covers the address");
  const uint8_t *row = table + HEADER_SIZE + number(table + 24, 4) + number(fields + 4, 4);
  int64_t count = table[2] == 3 ? number(row, 2) : number(fields + 8, 4);
  unsigned address_size = 1U << ((table[2] == 3 ? row[2] : fields[12]) & 15);
  for (row += table[2] == 3 ? 5 : 0; count; count--) {
    uint32_t start = 0;
    memcpy(&start, row, address_size);
    row += address_size;
    if (start <= offset)
      found = row;
    row += 1 + ((*row >> 1 & 15) << (*row >> 5 & 3));
  }
  require(found != NULL, "no row covers the address");
  return found;
}

static struct frame caller_of(struct frame frame) {
  const uint8_t *row = find_row(frame.pc - 1), *next = row + 1;
  unsigned size = 1U << (*row >> 5 & 3);
  const uint8_t *end = next + (*row >> 1 & 15) * size;
  uintptr_t cfa = (*row & 1 ? frame.sp : frame.fp) + number(next, size);
  int64_t return_offset = (int8_t)table[6] ? (int8_t)table[6] : number(next += size, size);
  next += size;
  return (struct frame){*(uintptr_t *)(cfa + return_offset), cfa,
                        next < end ? *(uintptr_t *)(cfa + number(next, size)) : frame.fp};
}

int walk(void) {
  struct frame frame = {(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa(),
                        *(uintptr_t *)__builtin_frame_address(0)};
  dl_iterate_phdr(find_table, NULL);
  require(table && (uint16_t)number(table, 2) == 0xdee2 && (table[3] & IS_SORTED), "no table");
  printf("version %d, %d functions:", table[2], (int)number(table + 8, 4));
  for (;; frame = caller_of(frame)) {
    Dl_info info;
    require(dladdr((void *)(frame.pc - 1), &info) && info.dli_sname, "the walk has gone astray");
    printf(" %s", info.dli_sname);
    if (strcmp(info.dli_sname, "main") == 0)
      return puts("") < 0;
  }
}
