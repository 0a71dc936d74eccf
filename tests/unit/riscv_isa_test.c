// Uniting the strings that name RISC-V instruction sets.
#include <setjmp.h>
#include <stdarg.h>

#include "arch/riscv/isa.h"

#include <cmocka.h>

static void expect_union(const char *first, const char *second, const char *expected) {
  struct arena *arena = arena_create();
  riscv_isa isa = {0};
  assert_true(riscv_isa_add(&isa, "rv64", first));
  assert_true(riscv_isa_add(&isa, "rv64", second));
  assert_string_equal(riscv_isa_text(arena, "rv64", &isa), expected);
  vec_free(&isa);
  arena_destroy(arena);
}

static void extensions_come_in_canonical_order(void **state) {
  (void)state;
  expect_union("rv64i_xa_sb_zba_c", "rv64imv_zicsr_zbb_zmmul",
               "rv64i_m_c_v_zicsr_zmmul_zba_zbb_sb_xa");
  expect_union("rv64e2p0", "rv64i2p1", "rv64i2p1");
}

static void the_later_version_wins(void **state) {
  (void)state;
  expect_union("rv64i2p1_m_a2p0", "rv64i2p0_m2_a10p0", "rv64i2p1_m2p0_a10p0");
}

static void names_may_hold_digits_and_p(void **state) {
  (void)state;
  expect_union("rv64i2p0_zvl128b1p0_zcmp1p0", "rv64i2p_zvl128b_zcmp",
               "rv64i2p0_p_zcmp1p0_zvl128b1p0");
}

static void other_text_is_refused(void **state) {
  (void)state;
  static const char *const texts[] = {"",         "rv64",   "rv32i",  "rv64m",
                                      "rv64i__m", "rv64iM", "rv64i_2"};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    riscv_isa isa = {0};
    assert_false(riscv_isa_add(&isa, "rv64", texts[i]));
    vec_free(&isa);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(extensions_come_in_canonical_order),
      cmocka_unit_test(the_later_version_wins),
      cmocka_unit_test(names_may_hold_digits_and_p),
      cmocka_unit_test(other_text_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
