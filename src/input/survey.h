// The first look at a linked object's section headers: which are to be placed, and which belong
// to groups of which the link keeps one copy.
#pragma once

#include "input/section.h"

// In a survey's `ids`, until section_table_build() numbers the sections.
enum { SURVEY_PLACED = 1 };

// A COMDAT group, or a .gnu.linkonce section standing for itself.
struct section_group {
  uint32_t index;         // Of the SHT_GROUP or linkonce section.
  uint32_t signature;     // A symbol index, or 0 for linkonce. The caller may reuse it for a key.
  const uint8_t *members; // Section indices, one word each; NULL for linkonce.
  uint32_t member_count;
};

typedef VEC(struct section_group) section_group_vec;

// Fills `share`, setting `end_id` to the number of placed sections, and appends the groups.
// Reports damage and returns false.
bool survey_sections(const struct env *env, const struct input_file *file,
                     struct file_sections *share, section_group_vec *groups);

// An SHT_GROUP section that the survey has checked.
struct section_group survey_group_at(const struct input_file *file, uint32_t index);

// The name that copies of the group have in common.
struct str survey_group_name(const struct input_file *file, const struct section_group *group);

// Checked against the section count by the survey.
static inline uint32_t survey_group_member(const struct input_file *file,
                                           const struct section_group *group, uint32_t n) {
  return group->members ? elf_read32(file->format, group->members + 4 * (size_t)n) : group->index;
}

void survey_discard_group(const struct input_file *file, const struct section_group *group,
                          struct file_sections *share);

// Whether a section of this name holds debug information.
bool survey_is_debug_name(const char *name);

// The NAME of .debug_NAME, or of .zdebug_NAME as an object may have it. "" for any other section.
const char *survey_dwarf_kind(const char *name);

// Assemblers before binutils 2.45 give SFrame no type of its own.
static inline bool survey_is_sframe(uint32_t type, uint64_t flags, const char *name) {
  return (flags & SHF_ALLOC) &&
         (type == SHT_GNU_SFRAME ||
          (type == SHT_PROGBITS && !(flags & SHF_GROUP) && text_equal(name, ".sframe")));
}

// For messages: the group that holds a section of a surveyed file, or else the section alone.
struct section_group survey_find_group(const struct input_file *file, uint32_t section_index);
