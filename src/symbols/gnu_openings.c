#include "symbols/gnu_openings.h"

keyed_id_vec gnu_openings_of_linked(const gnu_opening_vec *openings) {
  keyed_id_vec linked = {0};
  vec_each (opening, openings)
    if (opening->purpose >= OPENED_TO_LINK)
      vec_push(&linked, (struct keyed_id){gnu_file_key(opening->file),
                                          (uint32_t)(opening - openings->items)});
  sort_by_key(linked.items, linked.count);
  return linked;
}
