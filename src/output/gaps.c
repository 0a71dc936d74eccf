#include "output/gaps.h"

#include "base/zeros.h"

enum { LEAST_LARGE_SIZE = 256 << 10 };

// Members are many, so they are looked at only where their alignment could part them widely.
static uint64_t size_inside(const struct layout *layout, const struct extents *extents,
                            uint32_t output_id) {
  bool is_widely_aligned =
      layout_placement(layout)->outputs[output_id].alignment >= ZEROS_BLOCK_SIZE;
  struct placed_steps steps = layout_steps(layout, output_id);
  uint64_t size = 0;
  vec_each (item, &steps) {
    if (item->step.kind == STATEMENT_ASSIGNMENT) {
      size += item->size;
    } else if (item->step.kind == STATEMENT_INPUT && is_widely_aligned) {
      size += item->size;
      for (uint32_t i = 0; i < item->member_count; i++)
        size -= extents->sizes[item->members[i]];
    }
  }
  return size;
}

bool gaps_are_large(const struct layout *layout, const struct extents *extents,
                    uint64_t file_size) {
  const struct placement *placement = layout_placement(layout);
  uint64_t size = placement->end_offset;
  vec_each (id, &placement->file_order)
    if (placement->outputs[*id].type != SHT_NOBITS)
      size -= placement->outputs[*id].size - size_inside(layout, extents, *id);
  return size >= LEAST_LARGE_SIZE && size >= file_size / 4;
}
