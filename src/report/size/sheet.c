#include "report/size/sheet.h"

const char *const size_item_kind_names[SIZE_ITEM_KIND_COUNT] = {
    [SIZE_OF_SYMBOL] = "symbol",
    [SIZE_OF_SECTION] = "section",
    [SIZE_OF_PADDING] = "padding",
    [SIZE_OF_HEADER] = "header",
};

const char *const size_saving_names[SAVING_COUNT] = {
    [SAVED_BY_GC] = "gc",
    [SAVED_BY_ICF] = "icf",
    [SAVED_BY_MERGING] = "merging",
    [SAVED_BY_COMDAT] = "comdat",
    [SAVED_BY_UNWIND_TRIMMING] = "unwind",
    [SAVED_BY_SHRINKING] = "relaxation",
    [SAVED_BY_DISCARDING] = "discarding",
};

static void add_totals(struct size_totals *sum, const struct size_totals *part) {
  sum->file_size += part->file_size;
  sum->memory_size += part->memory_size;
  for (size_t i = 0; i < SAVING_COUNT; i++)
    sum->saved[i] += part->saved[i];
}

void size_sheet_add_up(struct size_sheet *sheet) {
  vec_each (region, &sheet->regions) {
    vec_each (share, &region->shares) {
      struct size_totals *totals = &sheet->objects.items[share->object].totals;
      totals->file_size += share->file_size;
      totals->memory_size += region->is_loaded ? share->size : 0;
    }
  }
  vec_each (object, &sheet->objects) {
    add_totals(&sheet->totals, &object->totals);
    if (object->library != SIZE_NO_LIBRARY)
      add_totals(&sheet->libraries.items[object->library].totals, &object->totals);
  }
}

void size_share_free(struct size_share *share) {
  vec_free(&share->items);
  vec_free(&share->other_names);
}

void size_sheet_free(struct size_sheet *sheet) {
  vec_each (region, &sheet->regions) {
    vec_each (share, &region->shares)
      size_share_free(share);
    vec_free(&region->shares);
  }
  vec_free(&sheet->regions);
  vec_free(&sheet->objects);
  vec_free(&sheet->libraries);
  str_map_free(&sheet->pooled_names);
}
