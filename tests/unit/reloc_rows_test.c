// Every row of every target's table, at the edges of its range and its alignment.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "driver/targets.h"

#include <cmocka.h>

enum { MARGIN = 16, SECTION_SIZE = 3 * MARGIN, NO_FAULT = -1, OPCODE_TRIES = 100000 };

// Each base differs from the others, so that measuring from the wrong one shows.
enum {
  PLACE_ADDR = 0x10002010,
  GOT_ADDR = 0x20003020,
  SMALL_DATA_ADDR = 0x30004040,
  SECTION_ADDR = 0x40005050
};

struct section {
  uint8_t bytes[SECTION_SIZE];
  int fault;
  uint32_t faulty_value;
};

struct row {
  const struct target *target;
  uint32_t number;
  const struct reloc_type *type;
  struct section input;
  uint64_t base;
};

static void record(const struct apply_job *job, const struct elf_reloc *reloc,
                   enum apply_fault fault, uint64_t value) {
  (void)reloc;
  const struct section *context = job->context;
  struct section *section = writable(context);
  section->fault = fault;
  section->faulty_value = (uint32_t)value;
}

static uint64_t section_addr(const struct apply_job *job, const struct elf_reloc *reloc) {
  (void)job, (void)reloc;
  return SECTION_ADDR;
}

static const char *section_name(const struct apply_job *job, const struct elf_reloc *reloc) {
  (void)job, (void)reloc;
  return ".sdata";
}

// That of a bit field is no displacement, but the field's position and length.
static int64_t addend_for(const struct reloc_type *type) {
  return strcmp(type->name, "R_PPC_EMB_BIT_FLD") == 0 ? 32 : -8;
}

static uint64_t base_of(const struct reloc_type *type) {
  static const uint64_t bases[BASE_COUNT] = {
      [BASE_PC] = PLACE_ADDR,
      [BASE_PC_WORD] = PLACE_ADDR,
      [BASE_PAGE] = PLACE_ADDR & ~0xfff,
      [BASE_GOT] = GOT_ADDR,
      [BASE_GOT_PAGE] = GOT_ADDR & ~0xfff,
      [BASE_SMALL_DATA] = SMALL_DATA_ADDR,
      [BASE_SECTION] = SECTION_ADDR,
  };
  return bases[type->base];
}

// The section after a relocation whose formula comes to `value`.
static struct section store(const struct row *row, uint64_t value) {
  struct section section = row->input;
  struct elf_reloc reloc = {.offset = MARGIN, .type = row->number, .addend = addend_for(row->type)};
  uint64_t symbol_value = row->base + value - (uint64_t)reloc.addend;
  struct apply_job job = {
      .bytes = section.bytes,
      .addr = PLACE_ADDR - MARGIN,
      .size = SECTION_SIZE,
      .relocs = &reloc,
      .actions = (const uint8_t[]){ACTION_DIRECT},
      .reloc_count = 1,
      .table = {.values = &symbol_value,
                .symbols = &(struct elf_symbol){0},
                .kinds = (const uint8_t[]){VALUE_PLAIN},
                .count = 1},
      // At a fixed address, a field that overflows may give way to an absolute form.
      .bases = {.got_addr = GOT_ADDR,
                .small_data_addr = SMALL_DATA_ADDR,
                .format = row->target->format,
                .is_pic = true},
      .symbol_section_addr = section_addr,
      .symbol_section_name = section_name,
      .report = record,
      .context = &section,
  };
  row->target->relocs.apply(&job);
  return section;
}

static struct section expect_fault(const struct row *row, uint64_t value, int fault) {
  struct section section = store(row, value);
  if (section.fault != fault)
    fail_msg("%s with %#llx: fault %d, not %d", row->type->name, (unsigned long long)value,
             section.fault, fault);
  // A field may adapt the opcode of its own instruction, in the two bytes before it.
  size_t begin = MARGIN - (fault == NO_FAULT ? 2 : 0);
  size_t end = MARGIN + (fault == NO_FAULT ? row->type->field_size : 0);
  if (memcmp(section.bytes, row->input.bytes, begin) != 0 ||
      memcmp(section.bytes + end, row->input.bytes + end, SECTION_SIZE - end) != 0)
    fail_msg("%s wrote outside its field", row->type->name);
  return section;
}

// Fills the place with random bytes until they make an instruction that the field takes.
static void find_instruction(struct row *row) {
  unsigned seed = row->number;
  for (size_t try = 0; try < OPCODE_TRIES; try++) {
    for (size_t i = 0; i < SECTION_SIZE; i++)
      row->input.bytes[i] = rand_r(&seed);
    if (store(row, 0).fault != FAULT_INSTRUCTION)
      return;
  }
  fail_msg("%s takes no instruction", row->type->name);
}

// A base of the target's own is learnt from the value that an overflow reports.
static void find_base(struct row *row) {
  enum { FAR = 0x70000000 };
  struct section section = store(row, FAR);
  if (section.fault == FAULT_OUT_OF_RANGE)
    row->base = (uint32_t)(FAR - section.faulty_value);
}

// Not so on x32, whose code, like its GOT, has 64-bit addresses.
static bool wraps_at_32_bits(const struct target *target) {
  return target_got_word_size(target) == 4;
}

static void check_edges(const struct row *row) {
  const struct reloc_type *type = row->type;
  uint64_t step = type->base == BASE_PAGE ? 4096 : type->alignment;
  uint64_t lowest = (uint64_t)type->range.minimum;
  uint64_t highest = align_down(lowest + type->range.span, step);
  expect_fault(row, lowest, NO_FAULT);
  expect_fault(row, highest, NO_FAULT);
  if (type->range.span < (wraps_at_32_bits(row->target) ? UINT32_MAX : UINT64_MAX)) {
    expect_fault(row, lowest - step, FAULT_OUT_OF_RANGE);
    expect_fault(row, highest + step, FAULT_OUT_OF_RANGE);
    // A field too narrow for its range would lose this bit.
    uint64_t top_bit = UINT64_C(1) << (log2_ceil(highest) - 1);
    if (memcmp(store(row, 0).bytes, store(row, top_bit).bytes, SECTION_SIZE) == 0)
      fail_msg("%s cannot hold %#llx", type->name, (unsigned long long)top_bit);
  }
  if (type->base != BASE_PAGE)
    for (uint64_t bit = 1; bit < type->alignment; bit *= 2)
      expect_fault(row, lowest + bit, FAULT_MISALIGNED);
}

static void check_row(const struct target *target, uint32_t number) {
  struct row row = {.target = target,
                    .number = number,
                    .type = &target->relocs.types[number],
                    .input.fault = NO_FAULT};
  assert_true(is_power_of_two(row.type->alignment));
  row.base = base_of(row.type);
  if (row.type->base == BASE_TARGET || row.type->base == BASE_SMALL_AREA)
    find_base(&row);
  find_instruction(&row);
  if (row.type->subject == SUBJECT_NONE || row.type->base == BASE_MARKER)
    assert_memory_equal(store(&row, 0x12345678).bytes, row.input.bytes, SECTION_SIZE);
  else
    check_edges(&row);
  if (wraps_at_32_bits(target)) {
    struct section plain = store(&row, 0), wrapped = store(&row, UINT64_C(1) << 32);
    assert_memory_equal(&plain, &wrapped, sizeof plain);
  }
}

static void rows_hold_their_ranges(void **state) {
  (void)state;
  for (target_list target = all_targets; *target; target++)
    for (uint32_t number = 0; number < (*target)->relocs.type_count; number++)
      if (target_reloc_type(*target, number))
        check_row(*target, number);
}

static int unloaded_fault(const struct target *target, struct elf_reloc reloc) {
  struct section section = {.fault = NO_FAULT};
  struct apply_job job = {
      .bytes = section.bytes,
      .size = SECTION_SIZE,
      .relocs = &reloc,
      .reloc_count = 1,
      .table = {.values = (const uint64_t[]){0}, .kinds = (const uint8_t[]){0}, .count = 1},
      .report = record,
      .context = &section,
  };
  target->relocs.apply(&job);
  return section.fault;
}

static void unloaded_sections_are_checked(void **state) {
  (void)state;
  for (target_list list = all_targets; *list; list++) {
    const struct target *target = *list;
    uint32_t word = target->dynamic.word, last = SECTION_SIZE - elf_word_size(target->format);
    assert_int_equal(unloaded_fault(target, (struct elf_reloc){last, word, 0, 0}), NO_FAULT);
    assert_int_equal(unloaded_fault(target, (struct elf_reloc){last + 1, word, 0, 0}),
                     FAULT_DAMAGED);
    assert_int_equal(unloaded_fault(target, (struct elf_reloc){0, word, 1, 0}), FAULT_DAMAGED);
    for (uint32_t number = 0; number <= target->relocs.type_count; number++) {
      const struct reloc_type *type = target_reloc_type(target, number);
      if (!type || type->subject == SUBJECT_GOT)
        assert_int_equal(unloaded_fault(target, (struct elf_reloc){0, number, 0, 0}),
                         type ? FAULT_NOT_ALLOCATED : FAULT_UNKNOWN_TYPE);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rows_hold_their_ranges),
      cmocka_unit_test(unloaded_sections_are_checked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
