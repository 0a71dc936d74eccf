// What the parts of the map share: columns, and formatting on all threads.
#pragma once

#include "input/gather.h"
#include "layout/layout.h"
#include "synth/tables.h"

enum { LISTING_NAME_WIDTH = 16 };

struct listing {
  const struct env *env;
  const struct image *image;
  FILE *stream;
};

// Prints `text` as a column of `width`, less what is `used` of it. If that leaves no space after
// it, the next column starts on a new line.
void listing_column(FILE *stream, const char *text, size_t used, size_t width);

// As wide as the target's addresses.
int listing_addr_width(const struct listing *listing);
void listing_addr(const struct listing *listing, uint64_t addr);
void listing_size(const struct listing *listing, uint64_t size); // With a space before it.
void listing_extent(const struct listing *listing, uint64_t addr, uint64_t size);

// A Thumb function's value has a bit set that is no part of its address. `type` is an STT_ value.
uint64_t listing_without_mode(const struct listing *listing, uint8_t type, uint64_t value);

// As symbol_select(), but for GNU ld's image in the order of its map too.
id_vec listing_select(const struct listing *listing, bool (*is_wanted)(const void *, uint32_t),
                      const void *context);

// An empty column of names.
void listing_indent(const struct listing *listing);

// A member of a thin archive goes by its own path.
const char *listing_file_name(const struct input_file *file);

// The line of an input section.
void listing_section(const struct listing *listing, const char *name, uint64_t addr, uint64_t size,
                     const char *file_name);

// Prints the text and ends the line.
void listing_line(FILE *stream, const char *text);

// Each ends the line too. The first prints a part of a script as written, but on one line.
void listing_script_line(FILE *stream, struct str text);
void listing_assignment(FILE *stream, const struct assignment *assignment);
void listing_rule(FILE *stream, const struct input_rule *rule);

// Prints items 0 to `count` - 1 in order. `print` is called concurrently, with streams of its own.
typedef void listing_printer(const struct listing *listing, const void *context, size_t index);
void listing_each(const struct listing *listing, size_t count, size_t items_per_task,
                  listing_printer *print, const void *context);

// The parts.
void list_extractions(const struct listing *listing);
void list_layout(const struct listing *listing, const struct tables *tables,
                 const struct layout *layout, const gathered_file_vec *files);
void list_cross_references(const struct listing *listing);

// Takes the place of all the parts but the cross references.
void list_as_lld(const struct listing *listing, const struct tables *tables,
                 const struct layout *layout);
