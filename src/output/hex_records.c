// Where the two formats leave a choice, such as the length of a record, it is the one that objcopy
// makes, so that the files can be compared.
#include "output/hex_records.h"

#include <ctype.h>
#include <inttypes.h>
#include <nettle/base16.h>

#include "base/sort.h"

enum { DATA_PER_RECORD = 16, SREC_NAME_LIMIT = 40, RECORD_SIZE_LIMIT = SREC_NAME_LIMIT + 6 };

// An Intel record has 16 bits of address. Other records set a base for them: an 8086 segment in the
// first megabyte, and the upper 16 bits beyond it.
enum { IHEX_WINDOW_SIZE = 1 << 16, IHEX_SEGMENTED_LIMIT = 1 << 20 };

enum ihex_type {
  IHEX_DATA,
  IHEX_END,
  IHEX_SEGMENT_BASE,
  IHEX_SEGMENT_ENTRY,
  IHEX_LINEAR_BASE,
  IHEX_LINEAR_ENTRY,
};

// The records are made twice: first with no `text`, to learn the file's size.
struct hex_writer {
  const struct raw_image *image;
  keyed_id_vec outputs; // By load address.
  const char *path;
  char *text;
  uint64_t size;
};

struct record {
  uint8_t bytes[RECORD_SIZE_LIMIT];
  size_t size;
};

static void add_number(struct record *record, uint32_t number, unsigned size) {
  while (size-- > 0)
    record->bytes[record->size++] = (uint8_t)(number >> 8 * size);
}

static void add_data(struct record *record, struct str data) {
  for (size_t i = 0; i < data.size; i++)
    add_number(record, (uint8_t)data.data[i], 1);
}

// The checksum makes the record's bytes add up to `total`.
static void put_line(struct hex_writer *writer, struct str mark, struct record *record,
                     uint8_t total) {
  for (size_t i = 0; i < record->size; i++)
    total -= record->bytes[i];
  add_number(record, total, 1);
  size_t digit_count = BASE16_ENCODE_LENGTH(record->size);
  if (writer->text) {
    char *digits = mempcpy(writer->text + writer->size, mark.data, mark.size);
    base16_encode_update(digits, record->size, record->bytes);
    for (size_t i = 0; i < digit_count; i++)
      digits[i] = (char)toupper(digits[i]);
    digits[digit_count] = '\r';
    digits[digit_count + 1] = '\n';
  }
  writer->size += mark.size + digit_count + 2;
}

static void put_ihex(struct hex_writer *writer, enum ihex_type type, uint16_t offset,
                     struct str data) {
  struct record record = {0};
  add_number(&record, data.size, 1);
  add_number(&record, offset, 2);
  add_number(&record, type, 1);
  add_data(&record, data);
  put_line(writer, STR(":"), &record, 0);
}

static void put_ihex_number(struct hex_writer *writer, enum ihex_type type, uint32_t number,
                            unsigned size) {
  struct record data = {0};
  add_number(&data, number, size);
  put_ihex(writer, type, 0, (struct str){(const char *)data.bytes, data.size});
}

// Some readers add the segment's base to the linear one, so only one of them is ever not zero.
static void move_ihex_base(struct hex_writer *writer, uint32_t from, uint32_t to) {
  bool was_linear = from >= IHEX_SEGMENTED_LIMIT;
  if (from && was_linear != (to >= IHEX_SEGMENTED_LIMIT))
    put_ihex_number(writer, was_linear ? IHEX_LINEAR_BASE : IHEX_SEGMENT_BASE, 0, 2);
  if (to >= IHEX_SEGMENTED_LIMIT)
    put_ihex_number(writer, IHEX_LINEAR_BASE, to >> 16, 2);
  else
    put_ihex_number(writer, IHEX_SEGMENT_BASE, to >> 4, 2);
}

static void put_ihex_file(struct hex_writer *writer) {
  uint32_t base = 0;
  vec_each (item, &writer->outputs) {
    struct str bytes = raw_image_bytes(writer->image, item->id);
    for (size_t done = 0, size; done < bytes.size; done += size) {
      uint32_t addr = item->key + done, offset = addr % IHEX_WINDOW_SIZE;
      if (addr - offset != base)
        move_ihex_base(writer, base, addr - offset);
      base = addr - offset;
      size = min_u64(min_u64(DATA_PER_RECORD, IHEX_WINDOW_SIZE - offset), bytes.size - done);
      put_ihex(writer, IHEX_DATA, offset, (struct str){bytes.data + done, size});
    }
  }
  uint32_t entry = writer->image->entry_addr, offset = entry % IHEX_WINDOW_SIZE;
  if (entry >= IHEX_SEGMENTED_LIMIT)
    put_ihex_number(writer, IHEX_LINEAR_ENTRY, entry, 4);
  else if (entry)
    put_ihex_number(writer, IHEX_SEGMENT_ENTRY, (entry - offset) << 12 | offset, 4); // CS and IP
  put_ihex(writer, IHEX_END, 0, STR(""));
}

static void put_srec(struct hex_writer *writer, unsigned type, uint32_t addr, unsigned addr_size,
                     struct str data) {
  struct record record = {0};
  add_number(&record, addr_size + data.size + 1, 1);
  add_number(&record, addr, addr_size);
  add_data(&record, data);
  put_line(writer, (struct str){(char[]){'S', (char)('0' + type)}, 2}, &record, UINT8_MAX);
}

// S0 has the file's name. Data is in S1, S2 or S3 records, whose addresses have 2, 3 or 4 bytes,
// and the entry point in S9, S8 or S7 to match.
static void put_srec_file(struct hex_writer *writer) {
  uint64_t highest = writer->image->entry_addr;
  vec_each (item, &writer->outputs)
    highest = max_u64(highest, item->key + raw_image_bytes(writer->image, item->id).size - 1);
  unsigned addr_size = highest >> 24 ? 4 : highest >> 16 ? 3 : 2, type = addr_size - 1;
  put_srec(writer, 0, 0, 2, (struct str){writer->path, strnlen(writer->path, SREC_NAME_LIMIT)});
  vec_each (item, &writer->outputs) {
    struct str bytes = raw_image_bytes(writer->image, item->id);
    for (size_t done = 0; done < bytes.size; done += DATA_PER_RECORD)
      put_srec(writer, type, item->key + done, addr_size,
               (struct str){bytes.data + done, min_u64(DATA_PER_RECORD, bytes.size - done)});
  }
  put_srec(writer, 10 - type, writer->image->entry_addr, addr_size, STR(""));
}

static void check_addresses(const struct env *env, const struct hex_writer *writer,
                            const char *format_name) {
  vec_each (item, &writer->outputs) {
    const struct output_section *output = &writer->image->placement->outputs[item->id];
    if (!range_fits(output->load_addr, output->size, 1ULL << 32))
      diag_error(env->diag,
                 "%s: %s is loaded at %#" PRIx64 " to %#" PRIx64
                 ", but %s holds addresses of 32 bits only; load it lower with AT",
                 writer->path, output->name, output->load_addr,
                 output->load_addr + output->size - 1, format_name);
  }
  if (writer->image->entry_addr > UINT32_MAX)
    diag_error(env->diag,
               "%s: the entry point is %#" PRIx64
               ", but %s holds addresses of 32 bits only; name a lower one with -e",
               writer->path, writer->image->entry_addr, format_name);
}

uint64_t hex_records_write(const struct env *env, const struct raw_image *image,
                           enum raw_format format, struct publication_request request) {
  struct hex_writer writer = {.image = image, .path = request.path};
  vec_each (id, &image->placement->file_order)
    if (raw_image_bytes(image, *id).size)
      vec_push(&writer.outputs, (struct keyed_id){image->placement->outputs[*id].load_addr, *id});
  sort_by_key(writer.outputs.items, writer.outputs.count);
  check_addresses(env, &writer, raw_format_name(format));
  void (*put_file)(struct hex_writer *) = format == RAW_IHEX ? put_ihex_file : put_srec_file;
  if (!diag_failed(env->diag)) {
    put_file(&writer);
    writer.text = (char *)output_file_create(env, request, writer.size);
    writer.size = 0;
  }
  if (writer.text)
    put_file(&writer);
  vec_free(&writer.outputs);
  return writer.size;
}
