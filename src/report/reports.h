// The reports and warnings that the driver asks for as a link goes on, in that order. Each call
// does nothing unless an option or an input calls for it. Each has a file of its own name.
#pragma once

#include "input/gather.h"
#include "layout/layout.h"
#include "options/options.h"
#include "output/headers.h"
#include "synth/tables.h"

// Runs even after a duplicate definition. With LTO, `before_lto` has the symbols of the IR, and
// `symbols` then only adds the archive members that the compiled code brought in.
void resolution_report(const struct env *env, const gathered_file_vec *gathered,
                       const struct symbol_table *before_lto, const struct symbol_table *symbols);
void back_references_report(const struct env *env, const gathered_file_vec *gathered,
                            const struct symbol_table *symbols);

// `image` must be as the scan left it, undefined symbols or not: --why-live is how one finds what
// drags an undefined reference in.
void liveness_report(const struct env *env, const struct image *image);

// After the scan, so that sections removed by --gc-sections draw no warning.
void link_warnings_report(const struct env *env, const struct image *image);
void readable_code_report(const struct env *env, const struct image *image);
void unmerged_report(const struct env *env, const struct image *image);

// Needs addresses, though not valid ones: the map is how one finds what overfilled a region.
void map_write(const struct env *env, const struct tables *tables, const struct layout *layout,
               const gathered_file_vec *files);

// Likewise: it is how one finds what is out of range, and by how much.
void headroom_report(const struct env *env, const struct tables *tables);

// Once the output is complete, and every input has been read.
void size_report_write(const struct env *env, const struct tables *tables,
                       const struct headers *headers, uint64_t file_size);
// The path of a size report or its base, with the output's in place of a %.
const char *size_report_expand(const struct env *env, const char *path);
void import_library_write(const struct env *env, const struct tables *tables);
void dependency_file_write(const struct env *env);
