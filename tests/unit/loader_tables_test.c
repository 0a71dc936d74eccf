// The encodings that a dynamic loader must agree with.
#include "support.h"

#include "synth/hash_tables.h"
#include "synth/relr.h"

static void hashes_have_their_known_values(void **state) {
  (void)state;
  assert_int_equal(hash_tables_gnu_hash(STR("")), 5381);
  assert_int_equal(hash_tables_gnu_hash(STR("printf")), 0x156b2bb8);
  assert_int_equal(hash_tables_sysv_hash(STR("printf")), 0x077905a6);
  assert_int_equal(hash_tables_sysv_hash(STR("GLIBC_2.2.5")), 0x09691a75);
}

static void the_gnu_hash_is_times_33_at_every_length(void **state) {
  (void)state;
  char name[100];
  uint64_t seed = 1;
  uint32_t expected = 5381;
  for (size_t size = 1; size <= sizeof name; size++) {
    name[size - 1] = (char)(1 + random_below(&seed, 255));
    expected = expected * 33 + (uint8_t)name[size - 1];
    assert_int_equal(hash_tables_gnu_hash((struct str){name, size}), expected);
  }
}

static void decode_relr(const word_vec *words, unsigned word_size, word_vec *places) {
  uint64_t next = 0;
  vec_each (word, words) {
    if (*word % 2 == 0) {
      vec_push(places, *word);
      next = *word + word_size;
      continue;
    }
    for (unsigned bit = 1; bit < 8 * word_size; bit++, next += word_size)
      if (*word >> bit & 1)
        vec_push(places, next);
  }
}

static void relr_decodes_to_its_places(void **state) {
  (void)state;
  static const unsigned gaps[] = {1, 1, 1, 1, 2, 3, 30, 31, 32, 33, 62, 63, 64, 65, 127, 1000};
  uint64_t seed = 1;
  for (unsigned round = 0; round < 2000; round++) {
    unsigned word_size = round % 2 ? 4 : 8;
    struct keyed_id places[40];
    size_t count = random_below(&seed, COUNT_OF(places));
    for (size_t i = 0; i < count; i++)
      places[i].key = (i ? places[i - 1].key : 0) + (uint64_t)random_item(&seed, gaps) * word_size;
    word_vec words = {0}, decoded = {0};
    relr_encode(places, count, word_size, &words);
    decode_relr(&words, word_size, &decoded);
    assert_true(words.count <= count);
    assert_int_equal(decoded.count, count);
    for (size_t i = 0; i < decoded.count; i++)
      assert_int_equal(decoded.items[i], places[i].key);
    vec_free(&words);
    vec_free(&decoded);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(hashes_have_their_known_values),
      cmocka_unit_test(the_gnu_hash_is_times_33_at_every_length),
      cmocka_unit_test(relr_decodes_to_its_places),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
