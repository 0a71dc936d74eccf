// Finds the entry functions of a secure image, and gives each veneer its place in the vector. See
// model/gateways.h.
#pragma once

#include "model/gateways.h"

// Also makes the functions roots of garbage collection, even under -r.
struct gateways entry_functions_find(const struct env *env, struct symbol_table *symbols);
