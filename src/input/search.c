#include "input/search.h"

#include <errno.h>
#include <stdlib.h>

#include "input/archive.h"
#include "input/identify.h"
#include "io/input_log.h"
#include "options/options.h"
#include "script/odd_characters.h"

const char *search_expand_sysroot(const struct env *env, const char *path) {
  const char *rest = path[0] == '=' ? path + 1 : text_after(path, "$SYSROOT");
  return rest ? text_format(env->arena, "%s%s", env->options->input.sysroot, rest) : path;
}

const char *search_describe_odd_name(const struct env *env, const char *name) {
  for (struct str rest = str_from(name); rest.size;) {
    struct odd_character odd = odd_character_at(rest);
    if (odd.oddity != ODD_NOTHING)
      return text_format(env->arena, "\n  the name has %s (U+%04X); if it was pasted, retype it",
                         odd.oddity == ODD_BLANK ? "an unusual space" : odd.description, odd.code);
    rest = (struct str){rest.data + odd.size, rest.size - odd.size};
  }
  return "";
}

static void add_system_directories(const struct env *env, text_vec *directories) {
  static const char *const roots[] = {"/usr/local/lib", "/lib", "/usr/lib"};
  const char *sysroot = env->options->input.sysroot;
  // A library may be the first input, and so the one that tells the target.
  const char *triple = env->target ? env->target->triple : SKALD_HOST_TRIPLE;
  for (size_t i = 0; triple && i < COUNT_OF(roots); i++)
    vec_push(directories, text_format(env->arena, "%s%s/%s", sysroot, roots[i], triple));
  if (triple)
    vec_push(directories, text_format(env->arena, "%s/usr/%s/lib", sysroot, triple));
  const char *suffix =
      !env->target || env->target->format.is_64_bit ? "64" : env->target->library_suffix;
  for (size_t i = 0; suffix && i < COUNT_OF(roots); i++)
    vec_push(directories, text_format(env->arena, "%s%s%s", sysroot, roots[i], suffix));
  for (size_t i = 0; i < COUNT_OF(roots); i++)
    vec_push(directories, text_format(env->arena, "%s%s", sysroot, roots[i]));
}

text_vec search_directories(const struct env *env, const struct script *script) {
  text_vec directories = {0};
  vec_each (directory, &env->options->input.search_dirs)
    vec_push(&directories, search_expand_sysroot(env, *directory));
  if (env->options->input.nostdlib)
    return directories;
  vec_each (directory, &script->search_dirs)
    vec_push(&directories, search_expand_sysroot(env, *directory));
  add_system_directories(env, &directories);
  return directories;
}

// A script such as libc.so says what it is for in its OUTPUT_FORMAT, on a line of its own.
static bool script_is_for_other_target(const struct mapped_file *file,
                                       const struct target *target) {
  struct str command = STR("\nOUTPUT_FORMAT(elf");
  const char *found = memmem(file->data, file->size, command.data, command.size);
  if (!found)
    return false;
  size_t rest = file->size - (size_t)(found - (const char *)file->data);
  return !memmem(found, rest, target->format_name, strlen(target->format_name));
}

static bool is_for_other_target(const struct env *env, const struct mapped_file *file) {
  if (!env->target)
    return false;
  if (identify_content(file->data, file->size) == CONTENT_TEXT)
    return script_is_for_other_target(file, env->target);
  struct machine machine = identify_machine(file);
  // Debian's picolibc for RV32 has a libm.a that defines nothing, and whose one member is for RV64.
  if (machine.number == env->target->machine && archive_has_magic(file) &&
      !archive_indexed_names(file).size)
    return false;
  return machine.number != EM_NONE && !identify_is_for_target(machine, env->target);
}

// `*skipped` gains a line for each file that exists but will not do.
static const struct mapped_file *try_library(const struct env *env, const char *path,
                                             const char **skipped) {
  const struct mapped_file *file = mapped_file_open(env, path);
  if (file && !is_for_other_target(env, file))
    return file;
  if (file || (errno != ENOENT && errno != ENOTDIR))
    *skipped = text_format(env->arena, "%s\n  skipped %s: %s", *skipped, path,
                           file ? "it is incompatible with the target" : strerror(errno));
  return NULL;
}

static const struct mapped_file *find_library(const struct env *env, const text_vec *directories,
                                              const char *name, bool is_static,
                                              const char **skipped) {
  struct arena *arena = env->arena;
  const char *last_name = name[0] == ':' ? name + 1 : text_format(arena, "lib%s.a", name);
  const struct mapped_file *file = NULL;
  for (size_t i = 0; !file && i < directories->count; i++) {
    const char *directory = directories->items[i];
    if (name[0] != ':' && !is_static)
      file = try_library(env, text_format(arena, "%s/lib%s.so", directory, name), skipped);
    if (!file)
      file = try_library(env, text_format(arena, "%s/%s", directory, last_name), skipped);
  }
  return file;
}

const struct mapped_file *search_library(const struct env *env, const text_vec *directories,
                                         const char *name, bool is_static) {
  const char *skipped = "";
  const struct mapped_file *file = find_library(env, directories, name, is_static, &skipped);
  if (!file)
    diag_error(env->diag, "cannot find -l%s; install it, or name its directory with -L%s%s", name,
               search_describe_odd_name(env, name), skipped);
  return file;
}

const struct mapped_file *search_wanted_library(const struct env *env, const text_vec *directories,
                                                const char *name) {
  const char *skipped = "";
  const struct mapped_file *file =
      find_library(env, directories, name, env->options->input.is_static, &skipped);
  return file ? file : search_file(env, directories, name, NULL);
}

// Tries `path` itself, and then each of the first `directory_count` directories.
static const struct mapped_file *find_file(const struct env *env, const text_vec *directories,
                                           size_t directory_count, const char *path,
                                           const char *what) {
  const struct mapped_file *file = mapped_file_open(env, path);
  int cause = errno;
  const char *skipped = "", *slash = path[0] == '/' ? "" : "/";
  for (size_t i = 0; !file && i < directory_count; i++)
    file = try_library(env, text_format(env->arena, "%s%s%s", directories->items[i], slash, path),
                       &skipped);
  if (!file && what)
    diag_error(env->diag, "cannot open %s %s: %s%s%s", what, path, strerror(cause),
               search_describe_odd_name(env, path), skipped);
  return file;
}

const struct mapped_file *search_file(const struct env *env, const text_vec *directories,
                                      const char *path, const char *what) {
  path = search_expand_sysroot(env, path);
  return find_file(env, directories, path[0] == '/' ? 0 : directories->count, path, what);
}

static bool is_in_sysroot(const struct env *env, const char *sysroot, const char *path) {
  char *real_root = realpath(input_log_locate(env, sysroot), NULL);
  char *real_path = realpath(input_log_locate(env, path), NULL);
  const char *rest = real_root && real_path ? text_after(real_path, real_root) : NULL;
  bool is_inside = rest && rest[0] == '/';
  free(real_root);
  free(real_path);
  return is_inside;
}

const struct mapped_file *search_script_input(const struct env *env, const text_vec *directories,
                                              const char *name, const char *script_path) {
  const char *sysroot = env->options->input.sysroot;
  if (name[0] == '/' && *sysroot && is_in_sysroot(env, sysroot, script_path))
    name = text_format(env->arena, "%s%s", sysroot, name);
  if (name[0] != '/') {
    int directory_size = (int)(text_base_name(script_path) - script_path);
    const struct mapped_file *beside =
        mapped_file_open(env, text_format(env->arena, "%.*s%s", directory_size, script_path, name));
    if (beside)
      return beside;
  }
  name = search_expand_sysroot(env, name);
  const struct mapped_file *file = find_file(env, directories, directories->count, name,
                                             text_format(env->arena, "%s's input", script_path));
  // A script in a staged tree names its files as they will be installed.
  if (file && name[0] == '/' && !text_equal(file->path, name))
    diag_warning(env->diag, "%s: %s does not exist, so %s is linked; name that, or pass --sysroot",
                 script_path, name, file->path);
  return file;
}

bool search_script_source(const struct env *env, const text_vec *directories, const char *path,
                          const char *what, struct script_source *source) {
  const struct mapped_file *file = search_file(env, directories, path, what);
  if (!file)
    return false;
  *source = (struct script_source){.path = file->path};
  return mapped_file_text(env, file, &source->text);
}
