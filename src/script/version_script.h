// Version scripts and dynamic lists, as written.
#pragma once

#include "base/vec.h"

#include <stdbool.h>

struct symbol_pattern {
  const char *text;
  bool is_local;   // Under "local:".
  bool is_cxx;     // Under extern "C++": it matches demangled names.
  bool is_literal; // Quoted, so that * and [ stand for themselves.
};

struct version_node {
  const char *name; // NULL for an anonymous node, and for a dynamic list.
  text_vec parents;
  VEC(struct symbol_pattern) patterns;
};

typedef VEC(struct version_node) version_node_vec;
