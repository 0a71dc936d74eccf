#include "support.h"

#include <fnmatch.h>

#include "script/glob.h"
#include "script/glob_set.h"

static const char *const elements[] = {"a",    "b",    "!",     "*",   "*",    "?",    "[ab]",
                                       "[!a]", "[^b]", "[a-c]", "\\*", "[]a]", "[a-]", "[\\]]"};
static const char *const letters[] = {"a", "a", "b", "b", "c", "*", "]", "-", "!"};

static const char *random_text(struct arena *arena, uint64_t *seed, const char *const *parts,
                               size_t part_count) {
  const char *text = "";
  for (size_t left = random_below(seed, 7); left; left--)
    text = text_format(arena, "%s%s", text, parts[random_below(seed, part_count)]);
  return text;
}

static void a_glob_agrees_with_fnmatch(void **state) {
  struct arena *arena = ((struct fixture *)*state)->env.arena;
  uint64_t seed = 1;
  for (int i = 0; i < 20000; i++) {
    const char *pattern = random_text(arena, &seed, elements, COUNT_OF(elements));
    const char *text = random_text(arena, &seed, letters, COUNT_OF(letters));
    if (glob_match(pattern, str_from(text)) != (fnmatch(pattern, text, 0) == 0))
      fail_msg("%s against %s", pattern, text);
  }
}

static void a_set_agrees_with_its_members(void **state) {
  struct arena *arena = ((struct fixture *)*state)->env.arena;
  uint64_t seed = 2;
  for (int round = 0; round < 200; round++) {
    const char *patterns[20];
    struct glob_set set = {0};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
      patterns[i] = random_text(arena, &seed, elements, COUNT_OF(elements));
      glob_set_add(&set, patterns[i], i + 1);
    }
    for (int i = 0; i < 50; i++) {
      struct str text = str_from(random_text(arena, &seed, letters, COUNT_OF(letters)));
      size_t best = COUNT_OF(patterns);
      while (best && !glob_match(patterns[best - 1], text))
        best--;
      assert_int_equal(glob_set_match(&set, text), best);
    }
    glob_set_free(&set);
  }
}

static void unfinished_elements_stand_for_themselves(void **state) {
  (void)state;
  assert_true(glob_match("operator[]", STR("operator[]")));
  assert_true(glob_match("a[b*", STR("a[bc")));
  assert_true(glob_match("a\\", STR("a\\")));
  assert_int_equal(glob_literal_size(".text.*"), 6);
  assert_int_equal(glob_literal_size(".text"), 5);
}

// Trying every way to share the text among the stars would never end.
static void many_stars_finish(void **state) {
  (void)state;
  char text[500];
  memset(text, 'a', sizeof text);
  const char *pattern = "*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b";
  assert_false(glob_match(pattern, (struct str){text, sizeof text}));
  struct glob_set set = {0};
  glob_set_add(&set, pattern, 1);
  assert_int_equal(glob_set_match(&set, (struct str){text, sizeof text}), 0);
  glob_set_free(&set);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_glob_agrees_with_fnmatch),
      FIXTURE_TEST(a_set_agrees_with_its_members),
      cmocka_unit_test(unfinished_elements_stand_for_themselves),
      cmocka_unit_test(many_stars_finish),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
