// How the operators and functions of expressions are written.
#pragma once

#include "script/syntax.h"

struct binary_operator {
  const char *text;
  enum expr_kind kind;
  unsigned precedence;
};

struct function {
  const char *name;
  enum expr_kind kind;
  const char *arguments; // 'e' for an expression and 'n' for a name.
};

// Each ends with a row whose text or name is NULL.
extern const struct binary_operator script_operators[];
extern const struct function script_functions[];
