// A symbol "feeds" those that a script computes from it. For GNU ld's image, --gc-sections keeps it
// only while live code uses one of them. picolibc's --defsym=vfscanf=__i_vfscanf thus costs nothing
// in a program that never scans.
#pragma once

#include "plan/plan.h"

// Fills `plan->feeds`, and flags the symbols that are roots for no other reason.
void feeds_find(const struct env *env, struct plan *plan, struct symbol_table *symbols);
