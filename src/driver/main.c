// The process around a link: its options, its threads, its last reports and its exit status.
#include <errno.h>

#include "base/farewell.h"
#include "base/stack.h"
#include "base/trace.h"
#include "driver/link.h"
#include "driver/targets.h"
#include "io/jobserver.h"
#include "io/mapped_file.h"
#include "options/parse.h"
#include "report/reproduce.h"

static struct supported_targets list_targets(void) {
  struct supported_targets supported = {0};
  for (target_list target = all_targets; *target; target++) {
    vec_push(&supported.formats, (*target)->format_name);
    for (const char *const *name = (*target)->emulations; *name; name++)
      vec_push(&supported.emulations, *name);
  }
  return supported;
}

static void report_costs(const struct env *env) {
  const char *path = env->options->time_trace_path;
  trace_phase(env->trace, NULL);
  if (env->options->prints_stats)
    trace_print_table(env->trace, stdout);
  if (!path)
    return;
  FILE *stream = fopen(path, "w");
  if (stream)
    trace_print_json(env->trace, stream);
  if (!stream || fclose(stream) != 0)
    diag_error(env->diag, "cannot write the time trace %s: %s", path, strerror(errno));
}

static void *link_with_options(void *context) {
  struct env *env = context;
  if (env->options->prints_stats || env->options->time_trace_path)
    env->trace = trace_create(env->arena);
  pool_configure(env->pool, (struct pool_settings){jobserver_connect() ? jobserver_borrow : NULL,
                                                   env->options->shuffle_seed, env->trace});
  mapped_file_catch_truncation();
  env->log = reproduce_create_log(env);
  if (link_run(env) && env->trace)
    report_costs(env);
  reproduce_write(env);
  return NULL;
}

int main(int argc, char **argv) {
  setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
  struct options options = {0};
  struct env env = {.options = &options, .arena = arena_create()};
  env.diag = diag_create(env.arena, stderr);
  env.pool = pool_create(env.diag);

  struct supported_targets supported = list_targets();
  enum parse_result parsed = options_parse(&env, argc, argv, &supported, &options);
  diag_configure(env.diag, options.diagnostics);
  if (parsed == PARSE_LINK)
    stack_run_with_room(link_with_options, &env);
  bool succeeded = diag_checkpoint(env.diag) && parsed != PARSE_FAILED;
  // Freeing the memory and joining the threads would only keep the build waiting.
  fflush(NULL);
  farewell_exit(succeeded ? 0 : 1);
}
