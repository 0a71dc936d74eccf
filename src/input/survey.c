#include "input/survey.h"

#include "base/atomic.h"
#include "base/collect.h"
#include "options/options.h"
#include "target/target.h"

#define LINKONCE_PREFIX ".gnu.linkonce."

enum { SECTIONS_PER_TASK = 8192 };

bool survey_is_debug_name(const char *name) {
  return text_after(name, ".debug") || text_after(name, ".zdebug") || text_after(name, ".stab") ||
         text_equal(name, ".line") || text_equal(name, ".gdb_index");
}

struct section_group survey_group_at(const struct input_file *file, uint32_t index) {
  const struct elf_section *header = &file->sections[index];
  return (struct section_group){index, header->info, file->data + header->offset + 4,
                                (uint32_t)(header->size / 4 - 1)};
}

static bool read_group(const struct env *env, const struct input_file *file, uint32_t index,
                       section_group_vec *groups) {
  const struct elf_section *header = &file->sections[index];
  const uint8_t *words = input_file_contents(env, file, index);
  if (!words)
    return false;
  if (header->size < 4 || header->size % 4 || header->size > UINT32_MAX || header->info == 0 ||
      header->info >= file->symbol_count)
    return input_file_damaged(env, file, "section group %u has a bad size or signature", index);

  if (header->flags & (SHF_ALLOC | SHF_COMPRESSED | SHF_LINK_ORDER))
    return input_file_damaged(env, file, "section group %u has impossible flags", index);

  struct section_group group = survey_group_at(file, index);
  for (uint32_t n = 0; n < group.member_count; n++)
    if (survey_group_member(file, &group, n) >= file->section_count)
      return input_file_damaged(env, file, "section group %u has an unknown member", index);
  if (elf_read32(file->format, words) & GRP_COMDAT)
    vec_push(groups, group);
  return true;
}

// Notes the sections that only carry a message to the linker. Returns whether this is one.
static bool consume_by_name(const struct env *env, const struct elf_section *header,
                            const char *name, uint32_t index, struct file_sections *share) {
  if (header->type == SHT_NOTE && text_equal(name, ".note.gnu.property")) {
    share->property_note_index = index;
    return true;
  }
  // One of ours describes the output; one from a partial link would contradict it.
  if (header->type == SHT_NOTE && text_equal(name, ".note.gnu.build-id"))
    return env->options->build_id_kind != BUILD_ID_NONE;
  if (header->flags & SHF_ALLOC)
    return false;
  if (text_equal(name, ".note.GNU-stack")) {
    share->lacks_stack_note = false;
    share->wants_executable_stack |= (header->flags & SHF_EXECINSTR) != 0;
    return true;
  }
  if (text_after(name, ".gnu.warning")) {
    share->has_link_warnings = true;
    return !options_is_relocatable(env->options);
  }
  if (text_after(name, ".gnu.glibc-stub."))
    return !options_is_relocatable(env->options);
  if (text_equal(name, ".gnu_debuglink"))
    return true;
  return env->options->strip != STRIP_NONE && survey_is_debug_name(name);
}

static bool describes_other_sections(uint32_t type, uint64_t flags) {
  switch (type) {
  case SHT_NULL:
  case SHT_SYMTAB:
  case SHT_SYMTAB_SHNDX:
  case SHT_RELA:
  case SHT_REL:
  case SHT_CREL:
  case SHT_LLVM_ADDRSIG:
  case SHT_LLVM_CALL_GRAPH_PROFILE:
  case SHT_GNU_ATTRIBUTES:
    return true;
  case SHT_STRTAB:
    return !(flags & SHF_ALLOC);
  default:
    return false;
  }
}

static bool lists_tagged_variables(const struct target *target, uint32_t type) {
  return target->memtag && type == target->memtag->list_type;
}

static void note_annotations(const struct target *target, uint32_t type, uint32_t index,
                             struct file_sections *share) {
  if (type == SHT_LLVM_ADDRSIG)
    share->significance_index = index;
  if (type == SHT_LLVM_CALL_GRAPH_PROFILE)
    share->call_graph_index = index;
  share->wants_libraries |= type == SHT_LLVM_DEPENDENT_LIBRARIES;
  share->lists_tagged_variables |= lists_tagged_variables(target, type);
}

// A partial link passes these on.
static bool is_only_for_linkers(const struct target *target, const struct elf_section *header) {
  return (header->flags & SHF_EXCLUDE) || lists_tagged_variables(target, header->type) ||
         header->type == SHT_LLVM_DEPENDENT_LIBRARIES || header->type == SHT_LLVM_LINKER_OPTIONS;
}

struct survey {
  const struct input_file *file;
  struct file_sections *share;
};

// Most sections are loaded members of groups, and their names need not be read yet.
static bool is_plainly_placed(const struct input_file *file, uint32_t index) {
  const struct elf_section *header = &file->sections[index];
  return (header->type == SHT_PROGBITS || header->type == SHT_NOBITS) &&
         (header->flags & (SHF_ALLOC | SHF_EXCLUDE)) == SHF_ALLOC &&
         ((header->flags & SHF_GROUP) ||
          !text_after(input_file_section_name(file, index), LINKONCE_PREFIX));
}

static void place_plain_sections(void *context, size_t begin, size_t end, unsigned worker,
                                 id_vec *others) {
  (void)worker;
  const struct survey *survey = context;
  uint32_t count = 0;
  for (uint32_t index = (uint32_t)max_u64(begin, 1); index < end; index++) {
    if (is_plainly_placed(survey->file, index)) {
      survey->share->ids[index] = SURVEY_PLACED;
      count++;
    } else if (survey->file->sections[index].type != SHT_RELA) {
      vec_push(others, index);
    }
  }
  relaxed_add(&survey->share->end_id, count);
}

// Takes note of a section that may not be for the output, and says whether it is.
static bool is_placed(const struct env *env, const struct input_file *file, uint32_t index,
                      struct file_sections *share, section_group_vec *groups) {
  const struct elf_section *header = &file->sections[index];
  if (header->type == SHT_GROUP)
    return env->options->keeps_groups;
  if (header->type != SHT_NULL && header->type == env->target->attributes_type) {
    share->attributes_index = index;
    return false;
  }
  note_annotations(env->target, header->type, index, share);
  if (describes_other_sections(header->type, header->flags) ||
      (is_only_for_linkers(env->target, header) && !options_is_relocatable(env->options)))
    return false;
  if ((header->flags & (SHF_GROUP | SHF_ALLOC)) == (SHF_GROUP | SHF_ALLOC))
    return true;
  const char *name = input_file_section_name(file, index);
  if (consume_by_name(env, header, name, index, share))
    return false;
  if (!(header->flags & SHF_GROUP) && text_after(name, LINKONCE_PREFIX))
    vec_push(groups, (struct section_group){.index = index, .member_count = 1});
  return true;
}

bool survey_sections(const struct env *env, const struct input_file *file,
                     struct file_sections *share, section_group_vec *groups) {
  *share = (struct file_sections){.ids = arena_array(env->arena, uint32_t, file->section_count),
                                  .lacks_stack_note = true};
  id_vec others = collect_ids(env->pool, file->section_count, SECTIONS_PER_TASK,
                              place_plain_sections, &(struct survey){file, share});
  bool is_sound = true;
  for (size_t i = 0; is_sound && i < others.count; i++) {
    uint32_t index = others.items[i];
    is_sound = file->sections[index].type != SHT_GROUP || read_group(env, file, index, groups);
    share->ids[index] = is_placed(env, file, index, share, groups) ? SURVEY_PLACED : SECTION_NONE;
    share->end_id += share->ids[index];
  }
  vec_free(&others);
  return is_sound;
}

struct str survey_group_name(const struct input_file *file, const struct section_group *group) {
  if (group->members)
    return str_from(input_file_symbol_name(file, group->signature));
  // The same function can come as .gnu.linkonce.t.NAME in one object and as group NAME in another.
  const char *name = input_file_section_name(file, group->index);
  const char *function = text_after(name, LINKONCE_PREFIX "t.");
  return str_from(function ? function : name);
}

void survey_discard_group(const struct input_file *file, const struct section_group *group,
                          struct file_sections *share) {
  for (uint32_t n = 0; n < group->member_count; n++) {
    uint32_t *id = &share->ids[survey_group_member(file, group, n)];
    share->end_id -= *id;
    *id = SECTION_NONE;
  }
  share->end_id -= share->ids[group->index];
  share->ids[group->index] = SECTION_NONE;
}

// Groups come ahead of their members, usually just ahead.
struct section_group survey_find_group(const struct input_file *file, uint32_t section_index) {
  bool is_member = file->sections[section_index].flags & SHF_GROUP;
  for (uint32_t index = section_index; is_member && --index;) {
    if (file->sections[index].type != SHT_GROUP)
      continue;
    struct section_group group = survey_group_at(file, index);
    for (uint32_t n = 0; n < group.member_count; n++)
      if (survey_group_member(file, &group, n) == section_index)
        return group;
  }
  return (struct section_group){.index = section_index, .member_count = 1};
}
