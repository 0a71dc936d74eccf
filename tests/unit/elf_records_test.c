#include "support.h"

#include "elf/decode.h"
#include "elf/encode.h"

static const struct elf_format formats[] = {
    {false, false}, {false, true}, {true, false}, {true, true}};

// Decoding random bytes and encoding the result must give them back.
static void records_survive_a_round_trip(void **state) {
  struct arena *arena = ((struct fixture *)*state)->env.arena;
  uint64_t seed = 5;
  for (int round = 0; round < 200; round++) {
    struct elf_format format = formats[round % COUNT_OF(formats)];
    uint8_t in[64], out[64];
    for (size_t i = 0; i < sizeof in; i++)
      in[i] = random_next(&seed);
    in[EI_CLASS] = format.is_64_bit ? ELFCLASS64 : ELFCLASS32;
    in[EI_DATA] = format.is_big_endian ? ELFDATA2MSB : ELFDATA2LSB;

    struct elf_header header;
    struct elf_format found;
    assert_false(elf_decode_header(in, elf_header_size(format) - 1, &header, &found));
    assert_true(elf_decode_header(in, sizeof in, &header, &found));
    assert_int_equal(elf_encode_header(found, out, &header) - out, elf_header_size(format));
    assert_memory_equal(in, out, elf_header_size(format));

    struct elf_segment segment = elf_decode_segment(format, in);
    assert_int_equal(elf_encode_segment(format, out, &segment) - out, elf_segment_size(format));
    assert_memory_equal(in, out, elf_segment_size(format));

    const struct elf_section *section = elf_decode_sections(arena, format, in, 1);
    assert_int_equal(elf_encode_section(format, out, section) - out, elf_section_size(format));
    assert_memory_equal(in, out, elf_section_size(format));

    const struct elf_symbol *symbol = elf_decode_symbols(arena, format, in, 1);
    assert_int_equal(elf_encode_symbol(format, out, symbol) - out, elf_symbol_size(format));
    assert_memory_equal(in, out, elf_symbol_size(format));

    bool has_addends = random_below(&seed, 2);
    size_t size = 2 * elf_reloc_size(format, has_addends);
    struct elf_reloc relocs[2];
    assert_true(elf_decode_relocs(format, has_addends ? SHT_RELA : SHT_REL, in, size, relocs));
    assert_int_equal(elf_encode_relocs(format, has_addends, out, relocs, 2) - out, size);
    assert_memory_equal(in, out, size);
  }
}

// A round trip cannot see two fields that are swapped both ways; the C library's records can.
static void narrow_records_have_the_standard_layout(void **state) {
  struct arena *arena = ((struct fixture *)*state)->env.arena;
  Elf32_Sym symbol = {.st_name = 1, .st_value = 2, .st_size = 3, .st_info = 4, .st_shndx = 6};
  struct elf_symbol wide_symbol = {.name = 1, .value = 2, .size = 3, .info = 4, .section_index = 6};
  assert_memory_equal(elf_decode_symbols(arena, formats[0], (uint8_t *)&symbol, 1), &wide_symbol,
                      sizeof wide_symbol);

  Elf32_Phdr segment = {.p_offset = 1, .p_memsz = 2, .p_flags = 3, .p_align = 4};
  struct elf_segment wide_segment = {.offset = 1, .memory_size = 2, .flags = 3, .alignment = 4};
  struct elf_segment decoded = elf_decode_segment(formats[0], (uint8_t *)&segment);
  assert_memory_equal(&decoded, &wide_segment, sizeof decoded);

  static const uint8_t big_endian_rela[] = {0, 0, 1, 0, 0, 0, 2, 3, 0xff, 0xff, 0xff, 0xfc};
  struct elf_reloc reloc, expected = {.offset = 256, .symbol_index = 2, .type = 3, .addend = -4};
  assert_true(elf_decode_relocs(formats[1], SHT_RELA, big_endian_rela, 12, &reloc));
  assert_memory_equal(&reloc, &expected, sizeof reloc);
}

static void compact_relocations_accumulate(void **state) {
  (void)state;
  static const uint8_t table[] = {
      3 << 3 | 4 | 1,                // Three entries with addends; offsets count in twos.
      2 << 3 | 7,     5,    2, 0x7c, // Offset +2, symbol +5, type +2, addend -4.
      0x80 | 1 << 3,  1,             // Offset +17.
      3 << 3 | 1,     0x7f,          // Offset +3, symbol -1.
  };
  static const struct elf_reloc expected[] = {{4, 2, 5, -4}, {38, 2, 5, -4}, {44, 2, 4, -4}};
  struct elf_reloc_table measured;
  struct elf_reloc relocs[3];
  assert_true(elf_measure_relocs(formats[2], SHT_CREL, table, sizeof table, &measured));
  assert_int_equal(measured.count, 3);
  assert_true(measured.has_addends);
  assert_true(elf_decode_relocs(formats[2], SHT_CREL, table, sizeof table, relocs));
  assert_memory_equal(relocs, expected, sizeof expected);

  for (size_t size = 0; size < sizeof table; size++)
    assert_false(elf_measure_relocs(formats[2], SHT_CREL, table, size, &measured) &&
                 elf_decode_relocs(formats[2], SHT_CREL, table, size, relocs));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(records_survive_a_round_trip),
      FIXTURE_TEST(narrow_records_have_the_standard_layout),
      cmocka_unit_test(compact_relocations_accumulate),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
