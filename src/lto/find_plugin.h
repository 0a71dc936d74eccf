// Which plugin compiles the link's bitcode. clang names none to a linker that it takes for lld.
#pragma once

#include "input/file.h"

// -plugin, else $SKALD_LLVM_PLUGIN, else an installed LLVMgold.so that can read the newest of the
// files. Reports that there is none and returns NULL.
const char *find_llvm_plugin(const struct env *env, struct input_files inputs,
                             const id_vec *bitcode_ids);
