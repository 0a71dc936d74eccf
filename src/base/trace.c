#include "base/trace.h"

#include <sys/resource.h>
#include <time.h>

#include "base/vec.h"

// The counters at the moment when a phase began.
struct mark {
  const char *name;
  double wall_ms, cpu_ms;
  long fault_count;
};

struct trace {
  VEC(struct mark) marks;
};

struct trace *trace_create(struct arena *arena) {
  return arena_new(arena, struct trace);
}

static double clock_ms(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void trace_phase(struct trace *trace, const char *name) {
  if (!trace)
    return;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  vec_push(&trace->marks,
           (struct mark){name, clock_ms(CLOCK_MONOTONIC), clock_ms(CLOCK_PROCESS_CPUTIME_ID),
                         usage.ru_minflt + usage.ru_majflt});
}

static struct mark cost_between(const struct mark *begin, const struct mark *end) {
  return (struct mark){begin->name, end->wall_ms - begin->wall_ms, end->cpu_ms - begin->cpu_ms,
                       end->fault_count - begin->fault_count};
}

static void print_row(FILE *stream, const char *name, struct mark cost) {
  fprintf(stream, "%-24s %9.2f %9.2f %12ld\n", name, cost.wall_ms, cost.cpu_ms, cost.fault_count);
}

void trace_print_table(const struct trace *trace, FILE *stream) {
  const struct mark *marks = trace->marks.items;
  fprintf(stream, "%-24s %9s %9s %12s\n", "phase", "wall ms", "CPU ms", "page faults");
  for (size_t i = 0; i + 1 < trace->marks.count; i++)
    print_row(stream, marks[i].name, cost_between(&marks[i], &marks[i + 1]));
  print_row(stream, "total", cost_between(marks, vec_last(&trace->marks)));
}

void trace_print_json(const struct trace *trace, FILE *stream) {
  const struct mark *marks = trace->marks.items;
  fputs("{\"traceEvents\":[", stream);
  for (size_t i = 0; i + 1 < trace->marks.count; i++) {
    struct mark cost = cost_between(&marks[i], &marks[i + 1]);
    fprintf(stream,
            "%s\n{\"name\":\"%s\",\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":%.0f,\"dur\":%.0f,"
            "\"args\":{\"cpu_ms\":%.3f,\"page_faults\":%ld}}",
            i ? "," : "", cost.name, (marks[i].wall_ms - marks[0].wall_ms) * 1e3,
            cost.wall_ms * 1e3, cost.cpu_ms, cost.fault_count);
  }
  fputs("\n]}\n", stream);
}
