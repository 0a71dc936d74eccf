// From IR to objects: which plugin runs, on which files, with which options.
#pragma once

#include "lto/trial.h"

typedef VEC(struct input_file *) input_file_vec;

// The files of one kind of IR.
id_vec compile_select_files(struct input_files inputs, enum file_source source);

// Compiles the IR that the trial links. `inputs` are the files themselves, not their stand-ins.
// Returns false if the link ends here, as plugin_run() does.
bool compile_ir(const struct trial *trial, struct input_files inputs, const char *llvm_plugin_path,
                input_file_vec *objects);
