// A common symbol has the greatest size and alignment of all its mentions, but a compiler emits
// just the one that it is told prevails.
#pragma once

#include "lto/trial.h"

// Makes the largest mention in IR the winner, even if native code has a larger one: the compiler
// then emits a common symbol, which merges with that as usual.
void commons_choose_winners(const struct trial *trial);

// Gives a compiled object's common symbols the alignment that the losing mentions ask for.
void commons_align(const struct trial *trial, struct input_file *object);
