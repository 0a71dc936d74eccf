#include "synth/gnu_got.h"

#include "model/gnu_table.h"

static bool is_local(const struct image *image, uint32_t symbol_id) {
  return image->symbols->items[symbol_id].flags & SYMBOL_IS_FILE_LOCAL;
}

void gnu_got_sort(const struct image *image, id_vec *needy) {
  size_t count = 0;
  vec_each (id, needy)
    if (is_local(image, *id))
      needy->items[count++] = *id;
  if (count == needy->count)
    return;
  id_vec globals = gnu_table_order_symbols(image->symbols);
  vec_each (id, &globals)
    if (image->needs->of[*id])
      needy->items[count++] = *id;
  vec_free(&globals);
}

void gnu_got_move_symbol(const struct image *image, size_t word_count, struct symbol *symbol) {
  const struct matches *matches = image->matches;
  bool comes_first =
      matches->output_ids[SYNTHETIC_PLT_SLOTS] == matches->output_ids[SYNTHETIC_GOT] &&
      matches->rule_ids[SYNTHETIC_PLT_SLOTS] < matches->rule_ids[SYNTHETIC_GOT];
  if (symbol->section_id == SYNTHETIC_GOT && (comes_first || !word_count))
    symbol->section_id = SYNTHETIC_PLT_SLOTS;
}

size_t gnu_got_count_locals(const struct image *image, const id_vec *needy) {
  size_t count = 0;
  while (count < needy->count && is_local(image, needy->items[count]))
    count++;
  return count;
}

size_t gnu_got_count_null_relocs(const struct image *image, const id_vec *needy) {
  size_t count = 0;
  vec_each (id, needy) {
    unsigned needs = image->needs->of[*id];
    unsigned slot_count = !!(needs & NEED_GOT_TP_OFFSET) + (needs & NEED_GOT_TLS_INDEX ? 2 : 0);
    count += is_local(image, *id) ? slot_count > 0 : slot_count;
  }
  return count;
}
