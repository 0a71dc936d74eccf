// Code for a small model reaches only the start of the GOT and the tables that follow it. A few
// such objects, as from the compiler's own library, must not fail to link because the program is
// large.
#include "order/order.h"
#include "target/target.h"

const uint32_t *reach_order_ranks(const struct env *env, const struct section_table *sections,
                                  const uint32_t *findings) {
  uint32_t short_reach = env->target->got.short_reach_finding, in_any = 0;
  for (uint32_t file_id = 1; short_reach && file_id < sections->inputs.count; file_id++)
    in_any |= findings[file_id];
  if (!(in_any & short_reach))
    return NULL;
  uint32_t *ranks = arena_array(env->arena, uint32_t, sections->count);
  for (uint32_t file_id = 1; file_id < sections->inputs.count; file_id++)
    ranks[section_find_file_table(env, sections, file_id)] =
        findings[file_id] & short_reach ? 1 : 2;
  return ranks;
}
