#include "synth/labels.h"

#include "elf/encode.h"
#include "options/options.h"

static const char comment[] = "Linker: skald " SKALD_VERSION;

// The note that names a package, as the systemd project specifies it.
static const char package_owner[] = "FDO";
static const uint32_t package_note_type = 0xcafe1a7e;

// NULL if the output is not started by a loader.
static const char *interpreter(const struct env *env, const struct image *image) {
  const struct options *options = env->options;
  if (!image->exports->is_dynamic || options_is_shared(options) || options->no_dynamic_linker)
    return NULL;
  if (options->dynamic_linker)
    return options->dynamic_linker;
  return options->is_static && !image->exports->has_libraries ? NULL : env->target->dynamic_linker;
}

// If no object speaks of the stack, the target's own default is left to the final link.
static bool has_stack_note(const struct env *env, const struct section_table *sections) {
  bool is_known = env->options->executable_stack != CHOICE_DEFAULT;
  for (uint32_t id = 1; id < sections->inputs.count && !is_known; id++)
    is_known = sections->files[id].ids && (!sections->files[id].lacks_stack_note ||
                                           sections->files[id].wants_executable_stack);
  return is_known;
}

static bool has_debug_information(const struct image *image) {
  for (uint32_t id = SYNTHETIC_COUNT; id < image->sections->count; id++)
    if (image->extents->is_live[id] && !section_is_loaded(&image->sections->items[id]) &&
        text_equal(image->sections->items[id].name, ".debug_info"))
      return true;
  return false;
}

void labels_plan(const struct env *env, const struct image *image) {
  const char *path = interpreter(env, image);
  image_set_size(image, SYNTHETIC_INTERP, path ? strlen(path) + 1 : 0);
  image_set_size(image, SYNTHETIC_COMMENT, sizeof comment);
  if (env->options->has_gdb_index && !options_is_relocatable(env->options))
    image_set_size(image, SYNTHETIC_GDB_INDEX, has_debug_information(image));
  if (options_is_relocatable(env->options) && has_stack_note(env, image->sections))
    extents_keep(image->extents, image->sections, SYNTHETIC_STACK_NOTE);
  const char *package = env->options->package_metadata;
  if (package)
    image_set_size(image, SYNTHETIC_PACKAGE_NOTE,
                   elf_note_header_size(package_owner) + align_up(strlen(package) + 1, 4));
  if (env->options->build_id_kind != BUILD_ID_NONE)
    image_set_size(image, SYNTHETIC_BUILD_ID,
                   elf_note_header_size(ELF_NOTE_GNU) + align_up(env->options->build_id_size, 4));
}

void labels_write(const struct env *env, const struct image *image, uint8_t *file) {
  uint8_t *out = image_bytes(image, SYNTHETIC_INTERP, file);
  if (out)
    memcpy(out, interpreter(env, image), image->extents->sizes[SYNTHETIC_INTERP]);
  out = image_bytes(image, SYNTHETIC_COMMENT, file);
  if (out)
    memcpy(out, comment, sizeof comment);
  out = image_bytes(image, SYNTHETIC_PACKAGE_NOTE, file);
  if (out) {
    uint32_t size = (uint32_t)strlen(env->options->package_metadata) + 1;
    out = elf_encode_note_header(env->target->format, out, package_owner, package_note_type, size);
    memcpy(out, env->options->package_metadata, size);
  }
  out = image_bytes(image, SYNTHETIC_BUILD_ID, file);
  if (out)
    elf_encode_note_header(env->target->format, out, ELF_NOTE_GNU, NT_GNU_BUILD_ID,
                           env->options->build_id_size);
}

uint8_t *labels_build_id(const struct image *image, uint8_t *file) {
  uint8_t *note = image_bytes(image, SYNTHETIC_BUILD_ID, file);
  return note ? note + elf_note_header_size(ELF_NOTE_GNU) : NULL;
}
