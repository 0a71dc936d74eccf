#include "target/differences.h"

// The number keeps the length that the assembler gave it.
static void store_uleb128(const struct apply_job *job, const struct elf_reloc *reloc,
                          uint64_t value, bool adds) {
  uint64_t rest = value;
  for (uint8_t *at = job->bytes + reloc->offset; at < job->bytes + job->size; at++) {
    rest += adds ? *at & 0x7f : 0;
    *at = (*at & 0x80) | (rest & 0x7f);
    rest >>= 7;
    if (!(*at & 0x80))
      break;
  }
  if (rest)
    job->report(job, reloc, FAULT_NO_ROOM, value);
}

static bool is_dead(const struct apply_job *job, size_t index) {
  return job->actions ? job->actions[index] == ACTION_SKIP
                      : job->table.kinds[job->relocs[index].symbol_index] == VALUE_DEAD;
}

size_t differences_store_uleb128(const struct apply_job *job, size_t index,
                                 struct uleb128_types types) {
  const struct elf_reloc *first = &job->relocs[index], *second = first + 1;
  if (first->type != types.first || index + 1 == job->reloc_count || second->type != types.second ||
      second->offset != first->offset) {
    job->report(job, first, FAULT_UNPAIRED, 0);
    return 1;
  }
  // Damage has been reported with the other relocations.
  const struct value_table *table = &job->table;
  if (first->symbol_index >= table->count || second->symbol_index >= table->count ||
      first->offset >= job->size)
    return 2;
  uint64_t value = is_dead(job, index) || is_dead(job, index + 1)
                       ? 0
                       : value_table_addr(table, first) - value_table_addr(table, second);
  store_uleb128(job, first, value, types.adds);
  return 2;
}
