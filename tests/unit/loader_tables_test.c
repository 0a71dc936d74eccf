// The encodings that a dynamic loader must agree with.
#include "support.h"

#include "base/reader.h"
#include "elf/encode.h"
#include "elf/gnu_hash.h"
#include "synth/aps2.h"
#include "synth/hash_tables.h"
#include "synth/relr.h"

static void hashes_have_their_known_values(void **state) {
  (void)state;
  assert_int_equal(elf_gnu_hash(STR("")), 5381);
  assert_int_equal(elf_gnu_hash(STR("printf")), 0x156b2bb8);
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
    assert_int_equal(elf_gnu_hash((struct str){name, size}), expected);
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

// Reads one group, and checks each member against the relocation that has its offset.
static size_t check_aps2_group(struct elf_format format, struct reader *reader,
                               struct elf_reloc *last, struct elf_reloc *by_offset) {
  size_t count = reader_sleb128(reader);
  unsigned flags = reader_sleb128(reader);
  assert_int_equal(flags & ~(format.is_64_bit ? 11U : 3U), 0);
  uint64_t step = flags & 2 ? reader_sleb128(reader) : 0;
  uint64_t info = flags & 1 ? reader_sleb128(reader) : 0;
  for (size_t i = 0; i < count; i++) {
    last->offset += flags & 2 ? step : (uint64_t)reader_sleb128(reader);
    info = flags & 1 ? info : (uint64_t)reader_sleb128(reader);
    last->addend = flags & 8 ? (int64_t)((uint64_t)last->addend + reader_sleb128(reader)) : 0;
    struct elf_reloc *expected = &by_offset[last->offset];
    assert_int_equal(info, elf_reloc_info(format, expected));
    assert_int_equal(last->addend, format.is_64_bit ? expected->addend : 0);
    expected->type = 0; // So that it cannot be met again.
  }
  return count;
}

static void aps2_decodes_to_its_relocations(void **state) {
  (void)state;
  enum { COUNT_LIMIT = 100, STEP_LIMIT = 4 };
  static const int64_t addends[] = {1, -1, 63, 64, -64, -65, INT64_MIN, INT64_MAX};
  uint64_t seed = 1;
  for (unsigned round = 0; round < 2000; round++) {
    struct elf_format format = {.is_64_bit = round % 2};
    struct elf_reloc relocs[COUNT_LIMIT], by_offset[COUNT_LIMIT * STEP_LIMIT + 1];
    struct elf_reloc next = {.type = 1};
    size_t count = random_below(&seed, COUNT_LIMIT), step = 1, rarity = 1 + round % 31;
    for (size_t i = 0; i < count; i++) {
      step = random_below(&seed, rarity) ? step : 1 + random_below(&seed, STEP_LIMIT);
      next.offset += step;
      next.symbol_index = random_below(&seed, rarity) ? next.symbol_index : random_below(&seed, 20);
      next.addend = random_below(&seed, rarity) ? 0 : random_item(&seed, addends);
      relocs[count - 1 - i] = by_offset[next.offset] = next;
    }
    byte_vec bytes = {0};
    aps2_encode(format, format.is_64_bit, relocs, count, round % 2 * count / 8, &bytes);
    struct reader reader = reader_over(bytes.items, bytes.count, false);
    assert_memory_equal(reader_take(&reader, 4), "APS2", 4);
    assert_int_equal(reader_sleb128(&reader), count);
    struct elf_reloc last = {.offset = reader_sleb128(&reader)};
    while (reader_left(&reader))
      count -= check_aps2_group(format, &reader, &last, by_offset);
    assert_int_equal(count, 0);
    assert_false(reader.failed);
    vec_free(&bytes);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(hashes_have_their_known_values),
      cmocka_unit_test(the_gnu_hash_is_times_33_at_every_length),
      cmocka_unit_test(relr_decodes_to_its_places),
      cmocka_unit_test(aps2_decodes_to_its_relocations),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
