#include "input/gateway_library.h"

#include <errno.h>

#include "input/identify.h"

static void refuse(const struct env *env, const char *path, const char *problem) {
  diag_error(env->diag,
             "%s: is no import library of a secure image: %s; give --in-implib what "
             "--cmse-implib and --out-implib wrote",
             path, problem);
}

static bool open_library(const struct env *env, const char *path, struct input_file *file) {
  const struct mapped_file *mapped = mapped_file_open(env, path);
  if (!mapped) {
    diag_error(env->diag, "--in-implib: cannot open %s: %s", path, strerror(errno));
    return false;
  }
  if (identify_content(mapped->data, mapped->size) != CONTENT_ELF) {
    refuse(env, path, "it is not an ELF file");
    return false;
  }
  *file = (struct input_file){
      .name = path, .path = path, .container = mapped, .data = mapped->data, .size = mapped->size};
  if (!input_file_open_symbols(env, file) || !identify_check_target(env, file))
    return false;
  if (file->header.type != ET_REL)
    refuse(env, path, "it is not a relocatable file");
  return file->header.type == ET_REL;
}

// NULL if the symbol can be a gateway's.
static const char *flaw_of(const struct target *target, const struct elf_symbol *symbol,
                           const char *name) {
  if (!*name)
    return "has no name";
  if (symbol->section_index != SHN_ABS)
    return "is not absolute";
  if (elf_symbol_type(symbol) != STT_FUNC)
    return "is not a function";
  if ((symbol->value & target->entry_mode_bit) != target->entry_mode_bit)
    return "has an even address, unlike Thumb code";
  return text_after(name, target->gateways->body_prefix) ? "is a body, not a gateway" : NULL;
}

// Local symbols are passed over: other toolchains keep notes in them.
listed_gateway_vec gateway_library_read(const struct env *env, const char *path) {
  listed_gateway_vec listed = {0};
  struct input_file file;
  if (!open_library(env, path, &file))
    return listed;
  for (uint32_t index = file.first_global; index < file.symbol_count; index++) {
    const struct elf_symbol *symbol = &file.symbols[index];
    const char *name = input_file_symbol_name(&file, index);
    const char *flaw = flaw_of(env->target, symbol, name);
    if (flaw) {
      refuse(env, path, text_format(env->arena, "its symbol %u, '%s', %s", index, name, flaw));
      vec_free(&listed);
      return (listed_gateway_vec){0};
    }
    vec_push(&listed, (struct listed_gateway){name, symbol->value, symbol->size});
  }
  return listed;
}
