// Fills a size sheet from a finished link. The calls are made in this order.
#pragma once

#include "output/headers.h"
#include "report/size/sheet.h"
#include "synth/tables.h"

// Lists the regions of the output, as yet without shares.
size_region_vec size_regions_find(const struct env *env, const struct image *image,
                                  const struct headers *headers, uint64_t file_size);

// Lists the objects and libraries, as yet without totals. Returns each linked file's place among
// the objects, by file id.
const uint32_t *size_objects_find(const struct env *env, const struct symbol_table *symbols,
                                  struct size_sheet *sheet);

// Divides the regions among the objects.
void size_account(const struct env *env, const struct tables *tables,
                  const uint32_t *object_numbers, struct size_sheet *sheet);
