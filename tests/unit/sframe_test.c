#include "support.h"

#include "elf/sframe.h"

// Two rows with addresses of one byte: one with a word of one byte, one with two of two bytes.
static const uint8_t rows[] = {0, 0x03, 8, 4, 0x25, 0, 1, 0xf0, 0xff};
static const struct sframe_function plain = {
    .rows = rows, .rows_size = sizeof rows, .row_count = 2, .size = 40, .version = 1, .info = 0x20};

static uint64_t encode(struct elf_format format, uint8_t version, uint8_t *table) {
  struct sframe_header header = {.version = version, .abi = {3, 0, -8}};
  uint64_t first = sframe_add_function(&header, &plain);
  uint64_t second = sframe_add_function(&header, &plain);
  sframe_encode_header(format, table, &header);
  sframe_encode_function(format, table, &header, &plain, (struct sframe_slot){1, first, 0x200});
  sframe_encode_function(format, table, &header, &plain, (struct sframe_slot){0, second, 0x100});
  return sframe_table_size(&header);
}

static void every_version_reads_back(void **state) {
  (void)state;
  static const unsigned function_sizes[] = {[1] = 17, [2] = 20, [3] = 16 + 5};
  for (uint8_t version = 1; version <= 3; version++) {
    for (int is_big_endian = 0; is_big_endian < 2; is_big_endian++) {
      struct elf_format format = {true, is_big_endian};
      uint8_t table[128];
      uint64_t size = encode(format, version, table);
      assert_int_equal(size, 28 + 2 * (function_sizes[version] + sizeof rows));
      struct sframe_header header;
      assert_int_equal(sframe_decode_header(format, table, size, &header), SFRAME_SOUND);
      assert_int_equal(header.row_count, 4);
      assert_int_equal(header.abi.fixed_ra_offset, -8);
      struct sframe_function function;
      assert_int_equal(sframe_decode_function(format, table, &header, 0, &function), SFRAME_SOUND);
      assert_int_equal(function.size, plain.size);
      assert_int_equal(function.info, plain.info);
      assert_int_equal(function.rows_size, sizeof rows);
      assert_memory_equal(function.rows, rows, sizeof rows);

      header.rows_size--;
      assert_int_equal(sframe_decode_function(format, table, &header, 0, &function),
                       SFRAME_DAMAGED);
      while (size--)
        assert_int_equal(sframe_decode_header(format, table, size, &header), SFRAME_DAMAGED);
    }
  }
}

static void no_function_changes_its_meaning(void **state) {
  (void)state;
  assert_true(sframe_can_hold(3, &plain));
  assert_true(sframe_can_hold(2, &(struct sframe_function){.version = 1, .row_count = 65536}));
  assert_false(sframe_can_hold(3, &(struct sframe_function){.version = 2, .row_count = 65536}));
  assert_false(sframe_can_hold(3, &(struct sframe_function){.version = 2}));
  assert_true(sframe_can_hold(3, &(struct sframe_function){.version = 3}));
  assert_false(
      sframe_can_hold(2, &(struct sframe_function){.version = 1, .row_count = 1, .info = 0x10}));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_version_reads_back),
      cmocka_unit_test(no_function_changes_its_meaning),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
