#include "report/reproduce.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "base/str_map.h"
#include "io/input_log.h"
#include "io/tar.h"
#include "options/alias.h"
#include "options/options.h"
#include "report/reports.h"

typedef VEC(struct tar_member) member_vec;

static void add_word(byte_vec *text, const char *word) {
  static const char special[] = " \t\n\r\f\v'\"\\";
  bool is_quoted = !*word || strpbrk(word, special);
  if (is_quoted)
    vec_push(text, '"');
  for (; *word; word++) {
    if (*word == '"' || *word == '\\')
      vec_push(text, '\\');
    vec_push(text, *word);
  }
  if (is_quoted)
    vec_push(text, '"');
  vec_push(text, '\n');
}

// Repeats an output option (the last one wins), so that a replay writes into its own directory.
static void redirect(const struct env *env, byte_vec *text, const char *option, const char *path) {
  if (path)
    add_word(text, text_format(env->arena, "%s=%s", option, text_base_name(path)));
}

// A debug file in another folder may have had the output's own name.
static void redirect_debug_file(const struct env *env, byte_vec *text) {
  const char *path = env->options->debug.separate_path;
  if (!env->options->debug.is_separate || !path)
    return;
  if (text_equal(text_base_name(path), text_base_name(env->options->output.path)))
    add_word(text, "--separate-debug-file");
  else
    redirect(env, text, "--separate-debug-file", path);
}

// --replay comes before the other options, since some of them read their files at once.
static byte_vec response_file(const struct env *env, const char *directory) {
  const struct options *options = env->options;
  byte_vec text = {0};
  const char *flavor = alias_flavor(env->run->program_name);
  if (flavor) {
    add_word(&text, "-flavor");
    add_word(&text, flavor);
  }
  add_word(&text, text_format(env->arena, "--replay=%s", directory));
  vec_each (word, &env->run->words)
    add_word(&text, *word);
  redirect(env, &text, "--output", options->output.path);
  redirect_debug_file(env, &text);
  redirect(env, &text, "--out-implib", env->run->implib_path);
  redirect(env, &text, "-Map", env->run->map_path);
  redirect(env, &text, "--size-report", env->run->size_json_path);
  redirect(env, &text, "--size-report", env->run->size_page_path);
  redirect(env, &text, "--size-report", env->run->size_summary_path);
  // The base is an input, and its name must not follow the output's to the replay's directory.
  if (env->run->size_base_path)
    add_word(&text, text_format(env->arena, "--size-report-base=%s",
                                size_report_expand(env, env->run->size_base_path)));
  redirect(env, &text, "--why-extract", env->run->why_extract_path);
  redirect(env, &text, "--print-archive-stats", env->run->archive_stats_path);
  redirect(env, &text, "--dependency-file", env->run->dependency_path);
  redirect(env, &text, "--time-trace", env->run->time_trace_path);
  return text;
}

static void add_inputs(const struct env *env, const char *directory, const char *folder,
                       member_vec *members) {
  logged_file_vec files = input_log_list(env->log);
  struct str_map names = {0}, identities = {0};
  vec_each (file, &files) {
    uint32_t number = (uint32_t)members->count;
    const char *name = text_format(env->arena, "%s/%s", folder,
                                   input_log_copy_name(env->arena, directory, file->path));
    if (str_map_add(&names, str_from(name), number) != number)
      continue;
    const char *identity = text_format(env->arena, "%llx %llx", (unsigned long long)file->device,
                                       (unsigned long long)file->inode);
    uint32_t first = str_map_add(&identities, str_from(identity), number);
    const char *link_to = first == number ? NULL : members->items[first].name;
    vec_push(members, (struct tar_member){name, link_to, {(const char *)file->data, file->size}});
  }
  str_map_free(&names);
  str_map_free(&identities);
  vec_free(&files);
}

// A failed link has not read all its inputs, such as a thin archive's members. So an existing file
// at `path` that is not a tar archive may be an input, and must not be overwritten.
static bool may_be_unread_input(const struct env *env, const char *path) {
  struct stat status;
  const char *suffix = strrchr(path, '.');
  if (!diag_failed(env->diag) || (suffix && text_equal(suffix, ".tar")) ||
      stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
    return false;
  struct env muted = env_muted(env);
  const struct mapped_file *old = mapped_file_open(&muted, path);
  return !old || !tar_has_magic((struct str){(const char *)old->data, old->size});
}

void reproduce_write(const struct env *env) {
  const char *path = env->run->reproduce_path;
  char directory[PATH_MAX];
  if (!path || input_log_is_replay(env))
    return;
  if (may_be_unread_input(env, path)) {
    diag_error(env->diag,
               "--reproduce: %s is no tar archive and may be an input, so it stays; choose another "
               "name",
               path);
    return;
  }
  if (!getcwd(directory, sizeof directory)) {
    diag_error(env->diag, "cannot name the working directory: %s", strerror(errno));
    return;
  }
  const char *name = text_base_name(path), *dot = strrchr(name, '.');
  bool has_stem = dot && dot > name + strspn(name, ".");
  const char *folder = has_stem ? str_to_text(env->arena, (struct str){name, dot - name})
                                : text_format(env->arena, "%s.d", name);
  byte_vec text = response_file(env, directory);
  member_vec members = {0};
  vec_push(&members, (struct tar_member){.name = text_format(env->arena, "%s/response.txt", folder),
                                         .contents = {(const char *)text.items, text.count}});
  add_inputs(env, directory, folder, &members);
  tar_write(
      env,
      (struct publication_request){path, "the archive of the link", .role = PUBLICATION_RECORD},
      members.items, members.count);
  vec_free(&members);
  vec_free(&text);
}
