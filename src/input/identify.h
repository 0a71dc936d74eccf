// What a file is, and which machine it is for.
#pragma once

#include "input/file.h"
#include "target/target.h"

enum content_kind { CONTENT_ELF, CONTENT_ARCHIVE, CONTENT_BITCODE, CONTENT_TEXT, CONTENT_UNKNOWN };

enum content_kind identify_content(const uint8_t *data, size_t size);

struct machine {
  uint16_t number; // EM_NONE if the file does not say.
  struct elf_format format;
};

// The machine of an ELF file, or of an archive's first ELF member.
struct machine identify_machine(const struct mapped_file *file);

bool identify_is_for_target(struct machine machine, const struct target *target);
bool identify_is_architecture_of(const struct target *target, const char *name);

// Each returns NULL if no target fits.
const struct target *identify_target_of_machine(target_list targets, struct machine machine);
const struct target *identify_target_of_emulation(target_list targets, const char *emulation);
const struct target *identify_target_of_format(target_list targets, const char *format_name);
const struct target *identify_target_of_architecture(target_list targets, const char *name);

// The machine for a message: the name of a variant that a target refuses, or else its numbers.
const char *identify_describe(const struct env *env, target_list targets, struct machine machine);

// The name of the refused variant that has this emulation, or NULL.
const char *identify_refused_emulation(target_list targets, const char *emulation);

// The target of the same machine with the byte order that -EB or -EL asks for, or else `target`.
const struct target *identify_apply_byte_order(target_list targets, const struct options *options,
                                               const struct target *target);

// Reports a file that is not for the link's target, and returns false.
bool identify_check_target(const struct env *env, const struct input_file *file);
