// The size report as one HTML file: the markup, the data and the script of the folder page/.
//
// The data has three parts, since names are most of it and compress best among their own kind: the
// outline, the items' names in the same order, and their mangled names. Each name ends in a NUL.
// A part is cut into blocks, and each block is a zlib stream in base64, in an element of its own.
// So no name can be taken for markup.
#include <libdeflate.h>
#include <nettle/base64.h>
#include <stdlib.h>

#include "report/listing.h"
#include "report/size/forms.h"

enum { BLOCK_SIZE = 2 << 20, COMPRESSION_LEVEL = 6 };

// The build makes these from the folder page/.
extern const char size_page_markup[], size_page_script[];

struct part {
  const char *name;
  struct str bytes;
};

static void print_block(const struct listing *listing, const void *context, size_t index) {
  const struct part *part = context;
  size_t size = min_u64(part->bytes.size - index * BLOCK_SIZE, BLOCK_SIZE);
  struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
  if (!compressor)
    memory_exhausted();
  size_t room = libdeflate_zlib_compress_bound(compressor, size);
  uint8_t *packed = memory_alloc(room, 1);
  size = libdeflate_zlib_compress(compressor, part->bytes.data + index * BLOCK_SIZE, size, packed,
                                  room);
  char *digits = memory_alloc(BASE64_ENCODE_RAW_LENGTH(size), 1);
  base64_encode_raw(digits, size, packed);
  fprintf(listing->stream, "<script type=\"text/plain\" class=\"%s\">%.*s</script>\n", part->name,
          (int)BASE64_ENCODE_RAW_LENGTH(size), digits);
  memory_free(digits);
  memory_free(packed);
  libdeflate_free_compressor(compressor);
}

static void print_part(const struct listing *listing, struct part part) {
  listing_each(listing, (part.bytes.size + BLOCK_SIZE - 1) / BLOCK_SIZE, 1, print_block, &part);
}

static void print_names(const struct listing *listing, const struct size_sheet *sheet,
                        bool are_mangled) {
  byte_vec names = {0};
  vec_each (region, &sheet->regions)
    vec_each (share, &region->shares)
      vec_each (item, &share->items) {
        const char *name = !are_mangled ? item->name : item->mangled ? item->mangled : "";
        vec_add_bytes(&names, name, strlen(name) + 1);
      }
  print_part(listing, (struct part){are_mangled ? "mangled" : "names",
                                    {(const char *)names.items, names.count}});
  vec_free(&names);
}

void size_print_page(const struct env *env, const struct size_sheet *sheet, FILE *stream) {
  struct listing listing = {.env = env, .stream = stream};
  struct size_printout outline;
  size_printout_open(&outline);
  size_print_outline(env, sheet, outline.stream);
  size_printout_close(&outline);
  fputs(size_page_markup, stream);
  print_part(&listing, (struct part){"outline", {outline.text, outline.size}});
  free(outline.text);
  print_names(&listing, sheet, false);
  print_names(&listing, sheet, true);
  fprintf(stream, "<script>\n\"use strict\";\n%s</script>\n", size_page_script);
}
