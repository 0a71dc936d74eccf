// The symbol of R_RISCV_PCREL_LO12_I and its kin is a label on the AUIPC, whose relocation, the
// high part, has the real symbol and addend.
#include "arch/riscv/internal.h"

// Nearly every high part is among the few relocations before its low part.
enum { NEARBY_COUNT = 16 };

static bool is_high_part(const struct elf_reloc *reloc) {
  return (reloc->type >= RISCV_GOT_HI20 && reloc->type <= RISCV_PCREL_HI20) ||
         reloc->type == RISCV_TLSDESC_HI20;
}

static size_t search_all(struct high_parts *parts, uint64_t offset) {
  keyed_id_vec *sorted = &parts->by_offset;
  if (!sorted->items) {
    vec_reserve(sorted, NEARBY_COUNT);
    for (uint32_t i = 0; i < parts->count; i++)
      if (is_high_part(&parts->relocs[i]))
        vec_push(sorted, (struct keyed_id){parts->relocs[i].offset, i});
    sort_by_key(sorted->items, sorted->count);
  }
  const struct keyed_id *found = sort_find(sorted, offset);
  return found ? found->id : HIGH_PART_NONE;
}

size_t riscv_find_high_part(struct high_parts *parts, size_t low_index) {
  const struct elf_reloc *low = &parts->relocs[low_index];
  const struct elf_symbol *label = &parts->symbols[low->symbol_index];
  uint64_t offset =
      label->value + (elf_symbol_type(label) == STT_SECTION ? (uint64_t)low->addend : 0);
  for (size_t i = low_index; i-- > 0 && low_index - i <= NEARBY_COUNT;)
    if (parts->relocs[i].offset == offset && is_high_part(&parts->relocs[i]))
      return i;
  return search_all(parts, offset);
}
