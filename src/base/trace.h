// The cost of each phase: wall time, CPU time and page faults. Every call takes NULL for a link
// that is not being timed, and comes from the main thread.
#pragma once

#include <stdio.h>

#include "base/arena.h"

struct trace;

struct trace *trace_create(struct arena *arena);

// Ends the running phase and begins one called `name`. NULL begins none.
void trace_phase(struct trace *trace, const char *name);

void trace_print_table(const struct trace *trace, FILE *stream);

// The Trace Event format, which chrome://tracing and Perfetto open.
void trace_print_json(const struct trace *trace, FILE *stream);
