#include "lto/plugin.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/guarded_child.h"
#include "lto/plugin_host.h"

// Gives a plugin's message the form of ours, whose further lines are indented.
static const char *reword(const struct env *env, const struct plugin_job *job, uint32_t file_id,
                          struct str text) {
  while (text.size && text.data[text.size - 1] == '\n')
    text.size--;
  char *indented = arena_array(env->arena, char, 3 * text.size + 1), *out = indented;
  for (size_t i = 0; i < text.size; i++)
    out = text.data[i] == '\n' ? stpcpy(out, "\n  ") : mempcpy(out, &text.data[i], 1);
  if (!file_id)
    return indented;
  return text_format(env->arena,
                     "%s: %s\n  rebuild it, or use a plugin that is as new as its "
                     "compiler; this one is %s",
                     job->inputs.items[file_id]->name, indented, job->plugin.path);
}

const struct mapped_file *plugin_open_file(const struct env *env, const char *path) {
  struct env unlogged = *env;
  unlogged.log = NULL;
  const struct mapped_file *file = mapped_file_open(&unlogged, path);
  if (!file)
    diag_error(env->diag, "cannot open %s, which the LTO plugin made: %s", path, strerror(errno));
  return file;
}

static void take_report(const struct env *env, const struct plugin_job *job,
                        struct host_report report, const char *payload, mapped_file_vec *objects) {
  struct str text = {payload, report.size};
  if (report.kind == HOST_SYMBOLS) {
    job->symbol_lists[report.file_id] = text;
  } else if (report.kind == HOST_OBJECT) {
    const struct mapped_file *object = plugin_open_file(env, payload);
    if (object)
      vec_push(objects, object);
  } else if (report.kind == HOST_DRAFTS) {
    drafts_read(env, payload, job->drafts);
  } else if (report.kind == HOST_NOTE) {
    diag_print_escaped(stderr, reword(env, job, 0, text));
    putc('\n', stderr);
  } else if (report.kind == HOST_WARNING) {
    diag_warning(env->diag, "%s", reword(env, job, 0, text));
  } else {
    diag_error(env->diag, "%s", reword(env, job, report.file_id, text));
  }
}

// Returns whether the child got to the end of its job.
static bool take_reports(const struct env *env, const struct plugin_job *job, FILE *channel,
                         mapped_file_vec *objects) {
  for (struct host_report report; fread(&report, sizeof report, 1, channel);) {
    if (report.kind == HOST_DONE || report.kind == HOST_ENDS_LINK)
      return report.kind == HOST_DONE;
    char *payload = arena_array(env->arena, char, report.size + 1);
    if (fread(payload, 1, report.size, channel) == report.size)
      take_report(env, job, report, payload, objects);
  }
  return false;
}

static void await_child(const struct env *env, const char *path, pid_t child) {
  int status = guarded_child_await(child);
  if (WIFSIGNALED(status))
    diag_error(env->diag,
               "%s: the LTO plugin died: %s; compile without -flto, or try another version", path,
               strsignal(WTERMSIG(status)));
  else if (WEXITSTATUS(status) && !diag_failed(env->diag))
    diag_error(env->diag, "%s: the LTO plugin failed with status %d; see what it printed above",
               path, WEXITSTATUS(status));
}

bool plugin_run(const struct env *env, const struct plugin_job *job, mapped_file_vec *objects) {
  pool_await_idle(env->pool);
  fflush(NULL);
  int ends[2];
  FILE *channel = NULL;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0)
    channel = fdopen(ends[0], "r");
  pid_t child = channel ? guarded_child_fork() : -1;
  if (child < 0) {
    diag_error(env->diag, "cannot start a process for the LTO plugin: %s", strerror(errno));
    return false;
  }
  if (child == 0) {
    fclose(channel);
    plugin_host_serve(env, job, ends[1]);
  }
  close(ends[1]);
  bool is_done = take_reports(env, job, channel, objects);
  fclose(channel);
  await_child(env, job->plugin.path, child);
  return diag_checkpoint(env->diag) && is_done;
}
