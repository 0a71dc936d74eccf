// The section groups that -r passes on. Each SHT_GROUP section then has an id like any other, and
// it and each of its members become an output section of their own.
#pragma once

#include "sections/extents.h"

// Sets `members` to the ids of those that have one.
void group_list_members(const struct section_table *sections, uint32_t group_id, id_vec *members);

// The final link may take this copy of a group in place of all others, so garbage collection must
// keep the whole or nothing. Returns, by section id, rings that join each group's loaded members.
const uint32_t *groups_tie(const struct env *env, const struct section_table *sections,
                           const uint32_t *output_ids);

// After the scan: drops the groups whose loaded members are dead, and sizes the others.
void groups_settle(const struct env *env, const struct section_table *sections,
                   struct extents *extents);
