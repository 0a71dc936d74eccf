#include "target/offset_map.h"

uint32_t offset_map_start(const struct offset_map *map, uint32_t piece) {
  if (map->starts)
    return map->starts[piece];
  uint32_t low = 0;
  for (uint32_t count = (map->input_size - 1) / OFFSET_BLOCK_SIZE + 1; count > 1;
       count -= count / 2)
    if (map->blocks[low + count / 2].pieces_before <= piece)
      low += count / 2;
  uint32_t starts = map->blocks[low].starts;
  for (uint32_t earlier = map->blocks[low].pieces_before; earlier < piece; earlier++)
    starts &= starts - 1;
  return low * OFFSET_BLOCK_SIZE + (uint32_t)__builtin_ctz(starts);
}
