// The container of build attributes.
#include "elf/attributes.h"
#include "support.h"

enum { TAG_WITH_BOTH = 32 };

static enum attribute_form form_of(uint64_t tag) {
  return tag == TAG_WITH_BOTH ? ATTRIBUTE_NUMBER_AND_TEXT : attributes_form_by_parity(tag);
}

static const struct attribute_vendor vendor = {.name = "us", .form_of = form_of};

// Tag 4 is 300, tag 5 is "v2", and tag 32 is 1 and "x".
static const char plain[] = "A\x17\0\0\0us\0\1\x10\0\0\0\4\xac\2\5v2\0\x20\1x";

static bool read_bytes(const char *bytes, size_t size, attribute_vec *attributes) {
  attributes->count = 0;
  return attributes_read(&vendor, (const uint8_t *)bytes, size, attributes);
}

static void every_form_is_read_and_written(void **state) {
  const struct fixture *fixture = *state;
  attribute_vec attributes = {0};
  assert_true(read_bytes(plain, sizeof plain, &attributes));
  assert_int_equal(attributes.count, 3);
  assert_int_equal(attributes_find(&attributes, 4)->number, 300);
  assert_string_equal(attributes_find(&attributes, 5)->text, "v2");
  assert_int_equal(attributes_find(&attributes, TAG_WITH_BOTH)->number, 1);
  assert_string_equal(attributes_find(&attributes, TAG_WITH_BOTH)->text, "x");
  assert_null(attributes_find(&attributes, 6));
  assert_true(str_equal(attributes_write(fixture->env.arena, &vendor, &attributes),
                        (struct str){plain, sizeof plain}));

  struct attribute_vendor big_endian = {"us", form_of, {.is_big_endian = true}};
  struct str swapped = attributes_write(fixture->env.arena, &big_endian, &attributes);
  assert_memory_equal(swapped.data, "A\0\0\0\x17us\0\1\0\0\0\x10", 13);
  assert_true(
      attributes_read(&big_endian, (const uint8_t *)swapped.data, swapped.size, &attributes));
  assert_int_equal(attributes.count, 6);
  vec_free(&attributes);
}

static void other_vendors_and_scopes_are_passed_over(void **state) {
  (void)state;
  static const char mixed[] = "A\x0b\0\0\0them\0\xff\xff"
                              "\x17\0\0\0us\0\2\x09\0\0\0\1\0\4\1\1\7\0\0\0\4\2";
  attribute_vec attributes = {0};
  assert_true(read_bytes(mixed, sizeof mixed - 1, &attributes));
  assert_int_equal(attributes.count, 1);
  assert_int_equal(attributes.items->number, 2);
  vec_free(&attributes);
}

static void damage_is_refused(void **state) {
  (void)state;
  attribute_vec attributes = {0};
  for (size_t size = 2; size < sizeof plain; size++)
    assert_false(read_bytes(plain, size, &attributes));
  // The version, each size too small and too large, and the last terminator.
  static const uint8_t changes[][2] = {{0, 'B'}, {1, 0}, {1, 3},    {1, 0x18},
                                       {9, 0},   {9, 4}, {9, 0x11}, {sizeof plain - 1, 'y'}};
  for (size_t i = 0; i < COUNT_OF(changes); i++) {
    char changed[sizeof plain];
    memcpy(changed, plain, sizeof plain);
    changed[changes[i][0]] = (char)changes[i][1];
    assert_false(read_bytes(changed, sizeof changed, &attributes));
  }
  vec_free(&attributes);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(every_form_is_read_and_written),
      cmocka_unit_test(other_vendors_and_scopes_are_passed_over),
      cmocka_unit_test(damage_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
