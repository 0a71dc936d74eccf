// Objects that hold a compiler's intermediate representation (IR). A slim one has nothing else. A
// fat one has native code too, which is linked if the link does not ask for that compiler's LTO.
#pragma once

#include "input/file.h"

#define IR_GCC_SYMBOLS_PREFIX ".gnu.lto_.symtab"

// Sets the `source` of an opened object whose IR is to be linked. For LLVM's, it narrows `data` to
// the bitcode.
void ir_recognise(const struct env *env, struct input_file *file);

static inline bool ir_is_source_of(const struct input_file *file) {
  return file->source == SOURCE_GCC_IR || file->source == SOURCE_LLVM_IR;
}
