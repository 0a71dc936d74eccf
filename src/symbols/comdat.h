// Of the groups that share a name, the first object's is kept, and the others never become
// sections. A group's name is looked up in the table of symbols, where it usually is already.
#pragma once

#include "input/section.h"
#include "symbols/resolve.h"

// The sections of the linked objects, without the losing groups. NULL after an error.
struct section_table *comdat_select_sections(const struct env *env, struct resolution *resolution);

// For messages: the file whose copy was kept of the group that holds a section, or 0.
uint32_t comdat_find_owner(const struct name_table *names, const struct input_file *file,
                           uint32_t section_index);
