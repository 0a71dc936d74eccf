// The table of --print-memory-usage, in the form that firmware builds already parse.
#include <inttypes.h>

#include "layout/state.h"

// In the largest unit that divides it.
static void print_size(FILE *stream, uint64_t size) {
  static const char *const units[] = {"GB", "MB", "KB"};
  for (unsigned i = 0, shift = 30; i < COUNT_OF(units); i++, shift -= 10) {
    if (size % (1ULL << shift) == 0) {
      fprintf(stream, "%10" PRIu64 " %s", size >> shift, units[i]);
      return;
    }
  }
  fprintf(stream, " %10" PRIu64 " B", size);
}

void layout_print_memory_usage(const struct layout *layout, FILE *stream) {
  fputs("Memory region         Used Size  Region Size  %age Used\n", stream);
  uint32_t id = 0;
  vec_each (region, &layout->plan->commands->regions) {
    const struct placed_region *placed = layout_region(layout, ++id);
    uint64_t used_size = placed->next_addr - placed->origin;
    fprintf(stream, "%16s: ", region->name);
    print_size(stream, used_size);
    print_size(stream, placed->length);
    if (placed->length)
      fprintf(stream, "    %6.2f%%", 100.0 * (double)used_size / (double)placed->length);
    fputc('\n', stream);
  }
  fflush(stream);
}
