#include "relax/gnu_veneers.h"

bool gnu_veneers_are_known(const struct thunks *thunks) {
  vec_each (veneers, &thunks->fixes)
    if (!veneers->abi->gnu)
      return false;
  return true;
}

static bool comes_before(const struct hazard *first, const struct hazard *second) {
  return first->section_id != second->section_id ? first->section_id < second->section_id
                                                 : first->offset < second->offset;
}

// Both lists are in the order of their sections and offsets, and so is the result.
static bool add_new(hazard_vec *known, const hazard_vec *found) {
  hazard_vec all = {0};
  size_t taken = 0;
  vec_each (hazard, found) {
    while (taken < known->count && comes_before(&known->items[taken], hazard))
      vec_push(&all, known->items[taken++]);
    if (taken == known->count || comes_before(hazard, &known->items[taken]))
      vec_push(&all, *hazard);
  }
  while (taken < known->count)
    vec_push(&all, known->items[taken++]);
  bool has_grown = all.count > known->count;
  vec_free(known);
  *known = all;
  return has_grown;
}

bool gnu_veneers_find(struct thunks *thunks) {
  hazard_vec found = {0};
  bool has_grown = false;
  // The errata that depend on addresses come first in the list, and last for GNU ld.
  for (size_t i = thunks->fixes.count; i-- > 0 && !has_grown;) {
    struct veneers *veneers = &thunks->fixes.items[i];
    struct erratum_abi abi = *veneers->abi;
    abi.find = abi.gnu->find;
    veneers->is_for_gnu = true;
    veneers_find_hazards(&abi, &thunks->islands, &found);
    has_grown = add_new(&veneers->hazards, &found);
  }
  vec_free(&found);
  return has_grown;
}

void gnu_veneers_withdraw(struct thunks *thunks) {
  vec_each (veneers, &thunks->fixes) {
    veneers->is_for_gnu = false;
    veneers->hazards.count = veneers->blocks.count = 0;
  }
}

uint32_t gnu_veneers_round_island(const struct thunks *thunks, uint32_t size) {
  vec_each (veneers, &thunks->fixes)
    if (veneers->abi->gnu->keeps_page_offsets)
      size = (uint32_t)align_up(size, veneers->abi->page_size);
  return size;
}
