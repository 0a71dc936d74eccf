#include "lto/llvm_job.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str_map.h"
#include "input/archive.h"
#include "io/input_log.h"
#include "options/options.h"

#define INDEX_ONLY "thinlto-index-only"
#define PREFIX_REPLACE "thinlto-prefix-replace="
#define IMPORT_LIMIT "import-instr-limit="

// What follows `prefix` in the last option that has it, or NULL.
static const char *find_option(const struct env *env, const char *prefix) {
  const char *value = NULL;
  vec_each (text, &env->options->lto.llvm.options)
    if (text_after(*text, prefix))
      value = text_after(*text, prefix);
  return value;
}

bool llvm_job_is_index_only(const struct env *env) {
  return find_option(env, INDEX_ONLY);
}

void llvm_job_check_paths(const struct env *env) {
  bool writes_output = find_option(env, "emit-llvm") || find_option(env, "emit-asm");
  const char *const paths[] = {
      find_option(env, INDEX_ONLY "="),          find_option(env, "obj-path="),
      find_option(env, "stats-file="),           find_option(env, "time-trace="),
      find_option(env, "opt-remarks-filename="), writes_output ? llvm_job_output_name(env) : NULL};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    const struct mapped_file *input = paths[i] ? input_log_find(env->log, paths[i]) : NULL;
    if (input)
      diag_error(env->diag, "LTO cannot write to %s: that is the input %s; choose another name",
                 paths[i], input->path);
  }
}

// lld generates code at level 2 or more, however little it optimises. The plugin has one level for
// both, so it gets the higher.
static void add_level(const struct env *env, text_vec *texts) {
  const char *asked = find_option(env, "O"), *codegen = env->options->lto.codegen_level;
  if (!asked || strlen(asked) != 1)
    asked = "2";
  char level = (char)(codegen ? codegen[1] : '2');
  if (codegen && level < *asked)
    diag_error(env->diag,
               "--lto-CG%s: LLVM's plugin cannot generate code at a lower level than it optimises "
               "at, which is O%s; drop the option, or add --lto-%s",
               codegen, asked, codegen);
  if (level <= *asked || find_option(env, "emit-llvm"))
    return;
  vec_push(texts, text_format(env->arena, "O%c", level));
  if (*asked != '0')
    return;
  // At level 0, ThinLTO imports nothing. Builds count on that for their speed.
  size_t count = 0;
  vec_each (text, texts)
    if (!text_after(*text + strspn(*text, "-"), IMPORT_LIMIT))
      texts->items[count++] = *text;
  texts->count = count;
  vec_push(texts, "-" IMPORT_LIMIT "0");
}

// The semicolon before the third part of OLD;INDEX;NATIVE, or NULL.
static const char *find_native_prefix(const char *prefixes) {
  const char *first = prefixes ? strchr(prefixes, ';') : NULL;
  return first ? strchr(first + 1, ';') : NULL;
}

text_vec llvm_job_options(const struct env *env) {
  text_vec texts = {0};
  vec_each (text, &env->options->lto.llvm.options) {
    const char *end = find_native_prefix(text_after(*text, PREFIX_REPLACE));
    vec_push(&texts,
             end ? str_to_text(env->arena, (struct str){*text, (size_t)(end - *text)}) : *text);
  }
  add_level(env, &texts);
  if (env->options->thread_count && !find_option(env, "jobs="))
    vec_push(&texts, text_format(env->arena, "jobs=%u", env->options->thread_count));
  // lld always asks for these. The plugin never does for the first, nor under -r for the others.
  static const char *const defaults[] = {"-addrsig", "-function-sections", "-data-sections"};
  for (size_t i = 0; i < COUNT_OF(defaults); i++)
    if (!find_option(env, defaults[i]))
      vec_push(&texts, defaults[i]);
  return texts;
}

static void write_lines(const struct env *env, const char *path, const text_vec *lines) {
  FILE *stream = fopen(path, "we");
  bool is_written = stream;
  vec_each (line, lines)
    is_written = is_written && fprintf(stream, "%s\n", *line) >= 0;
  if (!stream || fclose(stream) != 0 || !is_written)
    diag_error(env->diag, "cannot write %s: %s", path, strerror(errno));
}

// One that cannot be made is left for the compiler to report.
static void make_directories_of(const struct env *env, const char *path) {
  for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
    mkdir(str_to_text(env->arena, (struct str){path, (size_t)(slash - path)}), 0777);
}

// The plugin knows only OLD;INDEX, and so lists the objects under INDEX.
static void list_native_objects(const struct env *env, struct input_files inputs,
                                const id_vec *linked_ids) {
  const char *old = find_option(env, PREFIX_REPLACE), *native = find_native_prefix(old);
  const char *list_path = find_option(env, INDEX_ONLY "=");
  struct env unlogged = *env;
  unlogged.log = NULL;
  struct str list;
  if (!native || !native[1] || !list_path || !mapped_file_open_text(&unlogged, list_path, &list))
    return;
  const char *index = strchr(old, ';') + 1;
  size_t old_size = (size_t)(index - 1 - old), index_size = (size_t)(native - index);
  struct str_map moved = {0};
  vec_each (id, linked_ids) {
    const char *path = llvm_job_module_name(env, inputs.items[*id]);
    if (strncmp(path, old, old_size) != 0)
      continue;
    const char *listed = text_format(env->arena, "%.*s%s", (int)index_size, index, path + old_size);
    str_map_add(&moved, str_from(listed), 0);
  }
  text_vec paths = {0};
  for (struct str line; str_next_entry(&list, &line);) {
    const char *path = str_to_text(env->arena, line);
    if (str_map_find(&moved, line))
      path = text_format(env->arena, "%s%s", native + 1, path + index_size);
    make_directories_of(env, path);
    vec_push(&paths, path);
  }
  write_lines(env, list_path, &paths);
  vec_free(&paths);
  str_map_free(&moved);
}

// lld's names begin OUTPUT.lto, and leave the output itself alone.
static bool names_assembly_as_lld(const struct env *env) {
  return env->options->is_named_lld && find_option(env, "emit-asm") &&
         !find_option(env, "obj-path=");
}

const char *llvm_job_output_name(const struct env *env) {
  return text_format(env->arena, "%s%s", env->options->output_path,
                     names_assembly_as_lld(env) ? ".lto.s" : "");
}

const char *llvm_job_module_name(const struct env *env, const struct input_file *file) {
  enum { MEMBER_HEADER_SIZE = 60 };
  if (!file->archive_path || !archive_has_magic(file->container))
    return file->container->path;
  return text_format(env->arena, "%s(%s at %td)", file->archive_path, file->path,
                     file->data - file->container->data - MEMBER_HEADER_SIZE);
}

static bool rename_task_file(const struct env *env, size_t task, const char *suffix,
                             const char *name) {
  const char *path =
      text_format(env->arena, "%s.lto.%s%zu", env->options->output_path, suffix, task);
  return name ? rename(path, name) == 0 : access(path, F_OK) == 0;
}

// The plugin appends the number of each task to a file's name: first the partitions of full LTO,
// then each ThinLTO module. lld puts the number, or the module's name, before the suffix.
static void rename_task_files(const struct env *env, struct input_files inputs,
                              const id_vec *linked_ids, const char *suffix) {
  const char *output = env->options->output_path, *partitions = find_option(env, "lto-partitions=");
  size_t first_thin = partitions ? strtoul(partitions, NULL, 10) : 1;
  size_t end = first_thin + linked_ids->count;
  bool are_all_thin = rename_task_file(env, end - 1, suffix, NULL);
  for (size_t task = 1; task < end; task++) {
    const char *name = text_format(env->arena, "%s.lto.%zu.%s", output, task, suffix);
    if (are_all_thin && task >= first_thin) {
      const char *module =
          llvm_job_module_name(env, inputs.items[linked_ids->items[task - first_thin]]);
      const char *base = text_base_name(module), *dot = strrchr(base, '.');
      bool has_suffix = dot && !strchr(dot, ')');
      name = text_format(env->arena, "%.*s%s.lto.%.*s.%s", (int)(base - module), module,
                         text_base_name(output),
                         (int)(has_suffix ? (size_t)(dot - base) : strlen(base)), base, suffix);
    }
    rename_task_file(env, task, suffix, name);
  }
}

void llvm_job_finish(const struct env *env, struct input_files inputs, const id_vec *linked_ids) {
  list_native_objects(env, inputs, linked_ids);
  if (names_assembly_as_lld(env))
    rename_task_files(env, inputs, linked_ids, "s");
  else if (env->options->is_named_lld && find_option(env, "save-temps"))
    rename_task_files(env, inputs, linked_ids, "o");
}

bool llvm_job_skip(const struct env *env) {
  const char *const paths[] = {find_option(env, INDEX_ONLY "="), find_option(env, "obj-path=")};
  for (size_t i = 0; i < COUNT_OF(paths); i++)
    if (paths[i] && *paths[i])
      write_lines(env, paths[i], &(text_vec){0});
  return !llvm_job_is_index_only(env) && !diag_failed(env->diag);
}
