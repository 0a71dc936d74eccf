// The layout plan: the statements that say where sections go and what the linker's symbols are
// worth. The default layout, scripts and address options all become one.
#pragma once

#include "script/script.h"
#include "symbols/requests.h"
#include "symbols/symbol.h"

struct plan;

// Reports errors and returns NULL.
struct plan *plan_build(const struct env *env, const struct script *script);

// Before resolution: adds the names that the plan assigns outright, and those that it reads.
void plan_request_symbols(const struct plan *plan, struct symbol_requests *requests);

// After matching: defines what the plan assigns and the PROVIDEs that are wanted, then those that
// are wanted of __start_NAME, __stop_NAME, __ehdr_start, __executable_start, __dso_handle and
// _TLS_MODULE_BASE_.
void plan_define_symbols(const struct env *env, struct plan *plan, struct symbol_table *symbols);
