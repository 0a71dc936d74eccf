#include "sections/extents.h"

struct extents *extents_create(const struct env *env, const struct section_table *sections) {
  struct extents *extents = arena_new(env->arena, struct extents);
  *extents = (struct extents){
      .is_live = arena_array(env->arena, uint8_t, sections->count),
      .sizes = arena_array(env->arena, uint64_t, sections->count),
      .align_log2 = arena_array(env->arena, uint8_t, sections->count),
      .maps = arena_array(env->arena, const struct offset_map *, sections->count),
      .stand_ins = arena_array(env->arena, uint32_t, sections->count),
  };
  return extents;
}
