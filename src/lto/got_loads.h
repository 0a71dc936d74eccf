// For the sake of old releases of gold, LLVM's plugin gives loads from the GOT the type of
// relocation that forbids relaxing them. With lld, the same code gets the type that allows it.
#pragma once

#include "input/file.h"

// Gives those in a compiled object's code the latter type. The target still checks each
// instruction.
void got_loads_allow_relaxing(const struct env *env, struct input_file *object);
