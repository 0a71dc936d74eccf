#include "input/identify.h"

#include <fnmatch.h>

#include "elf/decode.h"
#include "input/archive.h"
#include "options/parse.h"

// Enough to tell a script from a damaged binary.
enum { TEXT_PROBE_SIZE = 64 };

static bool has_magic(const uint8_t *data, size_t size, struct str magic) {
  return str_begins_with((struct str){(const char *)data, size}, magic);
}

enum content_kind identify_content(const uint8_t *data, size_t size) {
  if (has_magic(data, size, STR(ELFMAG)))
    return CONTENT_ELF;
  if (archive_has_magic(&(struct mapped_file){.data = data, .size = size}))
    return CONTENT_ARCHIVE;
  if (has_magic(data, size, STR("BC\xc0\xde")))
    return CONTENT_BITCODE;
  // UTF-16 counts as text, so that the script reader can name it as the cause.
  if (has_magic(data, size, STR("\xff\xfe")) || has_magic(data, size, STR("\xfe\xff")))
    return CONTENT_TEXT;
  return memchr(data, '\0', min_u64(size, TEXT_PROBE_SIZE)) ? CONTENT_UNKNOWN : CONTENT_TEXT;
}

static struct machine machine_of(const uint8_t *data, size_t size) {
  struct elf_header header;
  struct machine machine = {EM_NONE, {0}};
  if (has_magic(data, size, STR(ELFMAG)) && elf_decode_header(data, size, &header, &machine.format))
    machine.number = header.machine;
  return machine;
}

struct machine identify_machine(const struct mapped_file *file) {
  struct machine machine = machine_of(file->data, file->size);
  if (!archive_has_magic(file))
    return machine;
  struct archive_reader reader = archive_open(file);
  struct archive_member member;
  while (machine.number == EM_NONE && archive_next(&reader, &member) && member.data)
    machine = machine_of(member.data, member.size);
  return machine;
}

static bool is_same_format(struct elf_format a, struct elf_format b) {
  return a.is_64_bit == b.is_64_bit && a.is_big_endian == b.is_big_endian;
}

bool identify_is_for_target(struct machine machine, const struct target *target) {
  return machine.number == target->machine && is_same_format(machine.format, target->format);
}

const struct target *identify_target_of_machine(target_list targets, struct machine machine) {
  while (*targets && !identify_is_for_target(machine, *targets))
    targets++;
  return *targets;
}

const struct target *identify_target_of_emulation(target_list targets, const char *emulation) {
  for (; *targets; targets++)
    for (const char *const *name = (*targets)->emulations; *name; name++)
      if (text_equal(*name, emulation))
        return *targets;
  return NULL;
}

const struct target *identify_target_of_format(target_list targets, const char *format_name) {
  while (*targets && !text_equal((*targets)->format_name, format_name))
    targets++;
  return *targets;
}

bool identify_is_architecture_of(const struct target *target, const char *name) {
  const char *const *pattern = target->architectures;
  while (*pattern && fnmatch(*pattern, name, FNM_CASEFOLD) != 0)
    pattern++;
  return *pattern;
}

const struct target *identify_target_of_architecture(target_list targets, const char *name) {
  while (*targets && !identify_is_architecture_of(*targets, name))
    targets++;
  return *targets;
}

const struct target *identify_apply_byte_order(target_list targets, const struct options *options,
                                               const struct target *target) {
  struct machine machine = {target->machine, target->format};
  if (options_target_flag(options, "-EB", "-EL"))
    machine.format.is_big_endian = true;
  else if (options_target_flag(options, "-EL", "-EB"))
    machine.format.is_big_endian = false;
  const struct target *other = identify_target_of_machine(targets, machine);
  return other && !identify_is_for_target(machine, target) ? other : target;
}

const char *identify_describe(const struct env *env, target_list targets, struct machine machine) {
  for (; *targets; targets++)
    for (const struct refused_variant *variant = (*targets)->refused_variants;
         variant && variant->name; variant++)
      if ((*targets)->machine == machine.number && is_same_format(variant->format, machine.format))
        return variant->name;
  return text_format(env->arena, "ELF machine %u (%u-bit, %s-endian)", machine.number,
                     8 * elf_word_size(machine.format),
                     machine.format.is_big_endian ? "big" : "little");
}

const char *identify_refused_emulation(target_list targets, const char *emulation) {
  for (; *targets; targets++)
    for (const struct refused_variant *variant = (*targets)->refused_variants;
         variant && variant->name; variant++)
      if (text_equal(variant->emulation, emulation))
        return variant->name;
  return NULL;
}

bool identify_check_target(const struct env *env, const struct input_file *file) {
  struct machine machine = {file->header.machine, file->format};
  if (identify_is_for_target(machine, env->target)) {
    const struct attributes_abi *abi = &env->target->attributes;
    const char *refusal = abi->refuse_flags ? abi->refuse_flags(file->header.flags) : NULL;
    if (refusal)
      diag_error(env->diag, "%s: %s", file->name, refusal);
    return !refusal;
  }
  diag_error(env->diag,
             "%s: is incompatible with %s: it is for %s; "
             "rebuild it for %s, or choose another target with -m",
             file->name, env->target->name,
             identify_describe(env, (const struct target *const[]){env->target, NULL}, machine),
             env->target->name);
  return false;
}
