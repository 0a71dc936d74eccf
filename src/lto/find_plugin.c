#include "lto/find_plugin.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "input/bitcode.h"
#include "options/options.h"

// LLVM reads the bitcode of earlier releases, so later ones are worth a look.
enum { LATER_VERSION_COUNT = 32 };

static const char *plugin_in(const struct env *env, const char *directory) {
  const char *path = text_format(env->arena, "%s/LLVMgold.so", directory);
  return access(path, R_OK) == 0 ? path : NULL;
}

// A toolchain shows its version in the name of clang's own directory: lib/clang/22 or 14.0.6.
static bool has_version(const struct env *env, const char *directory, unsigned version) {
  glob_t found;
  bool has_match = glob(text_format(env->arena, "%s/clang/%u*", directory, version), GLOB_NOSORT,
                        NULL, &found) == 0;
  globfree(&found);
  return has_match;
}

static const char *plugin_beside(const struct env *env, struct str program_directory,
                                 unsigned version) {
  const char *const names[] = {"lib", "lib64"};
  for (size_t i = 0; i < COUNT_OF(names) && program_directory.size; i++) {
    const char *directory =
        text_format(env->arena, "%.*s/../%s", STR_ARGS(program_directory), names[i]);
    const char *path = plugin_in(env, directory);
    if (path && has_version(env, directory, version))
      return path;
  }
  return NULL;
}

static const char *plugin_of_caller(const struct env *env, unsigned version) {
  char program[PATH_MAX] = "";
  if (readlink(text_format(env->arena, "/proc/%d/exe", getppid()), program, sizeof program - 1) < 0)
    return NULL;
  const char *slash = strrchr(program, '/');
  return slash ? plugin_beside(env, (struct str){program, (size_t)(slash - program)}, version)
               : NULL;
}

static const char *plugin_along_path(const struct env *env, unsigned version) {
  const char *path = NULL;
  for (const char *at = getenv("PATH"); at && *at && !path; at += *at == ':') {
    struct str directory = {at, strcspn(at, ":")};
    path = plugin_beside(env, directory, version);
    at += directory.size;
  }
  return path;
}

// Where Debian, Fedora and Gentoo put each version.
static const char *plugin_of_system(const struct env *env, unsigned version) {
  static const char *const places[][2] = {
      {"/usr/lib/llvm-", "lib"}, {"/usr/lib64/llvm", "lib64"}, {"/usr/lib/llvm/", "lib64"}};
  const char *path = NULL;
  for (size_t i = 0; i < COUNT_OF(places) && !path; i++)
    path = plugin_in(env, text_format(env->arena, "%s%u/%s", places[i][0], version, places[i][1]));
  return path;
}

static const char *search(const struct env *env, unsigned least_version) {
  const char *path = NULL;
  for (unsigned version = least_version; version <= least_version + LATER_VERSION_COUNT && !path;
       version++) {
    path = plugin_of_caller(env, version);
    path = path ? path : plugin_along_path(env, version);
    path = path ? path : plugin_of_system(env, version);
  }
  return path;
}

const char *find_llvm_plugin(const struct env *env, struct input_files inputs,
                             const id_vec *bitcode_ids) {
  if (env->options->lto.llvm.path)
    return env->options->lto.llvm.path;
  const char *setting = getenv("SKALD_LLVM_PLUGIN");
  if (setting && *setting)
    return setting;

  const struct input_file *newest = inputs.items[bitcode_ids->items[0]];
  unsigned newest_version = 0;
  vec_each (id, bitcode_ids) {
    unsigned version = bitcode_read_label(inputs.items[*id]).llvm_version;
    if (version > newest_version) {
      newest = inputs.items[*id];
      newest_version = version;
    }
  }
  const char *path = search(env, newest_version);
  if (!path)
    diag_error(env->diag,
               "%s: is bitcode of LLVM %u, and no LLVMgold.so for it was found; install that (on "
               "Debian, llvm-%u-linker-tools), or set SKALD_LLVM_PLUGIN to its path",
               newest->name, newest_version, newest_version);
  return path;
}
