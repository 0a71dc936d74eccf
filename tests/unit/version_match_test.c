#include "lives_until_exit.h"
#include "support.h"

#include "base/demangle.h"
#include "script/demangle_filter.h"
#include "script/glob.h"
#include "script/version_match.h"

static const char *const names[] = {
    "open",
    "open64",
    "_Z4openv",
    "_Z4openPKcm",
    "_ZN5shape4areaEv",
    "_ZN5shapeC2ERKS_",
    "_ZN5shapeixEj",
    "_ZNSt6vectorIiSaIiEE5clearEv",
    "_ZNKSs4sizeEv",
    "_ZNSoD0Ev",
    "_Z4makeIiESt4pairIT_bEv",
    "_ZTV5shape",
    "_ZTI5shape",
    "_ZThn8_N5shape4drawEv",
    "_ZGVZ4mainE5count",
    "_ZTW5local",
    "_ZN12_GLOBAL__N_14stepEv",
    "_ZZ4mainENKUlvE_clEv",
    "_Z4nameB5cxx11v.cold",
    "_Z4fillILy5ELb1EEvDn",
    "_ZnwmRKSt9nothrow_t",
    "_ZN4core3ptr13drop$LT$T$GT$17h0123456789abcdefE",
    "_RNvC5crate4main",
};

// A pattern that matches, or nearly matches, one of the names.
static struct symbol_pattern random_pattern(struct arena *arena, uint64_t *seed) {
  struct symbol_pattern pattern = {.is_local = random_below(seed, 2),
                                   .is_cxx = random_below(seed, 3) != 0};
  const char *name = random_item(seed, names);
  if (pattern.is_cxx)
    name = demangle_to_text(arena, str_from(name));
  size_t begin = random_below(seed, strlen(name));
  struct str part = {name + begin, random_below(seed, strlen(name) - begin + 1)};
  switch (random_below(seed, 4)) {
  case 0:
    pattern.text = name;
    pattern.is_literal = random_below(seed, 2);
    break;
  case 1:
    pattern.text = text_format(arena, "%.*s*", (int)begin, name);
    break;
  case 2:
    pattern.text = text_format(arena, "*%.*s*", STR_ARGS(part));
    break;
  default:
    pattern.text = text_format(arena, "%.*s[a-z]%s", (int)begin, name, name + begin + 1);
  }
  return pattern;
}

enum strength { NO_MATCH, STAR, GLOB, EXACT };

static enum strength try_pattern(struct arena *arena, const struct symbol_pattern *pattern,
                                 const char *name) {
  if (pattern->is_cxx)
    name = demangle_to_text(arena, str_from(name));
  if (pattern->is_literal || !strpbrk(pattern->text, "*?[\\"))
    return text_equal(pattern->text, name) ? EXACT : NO_MATCH;
  if (text_equal(pattern->text, "*"))
    return STAR;
  return glob_match(pattern->text, str_from(name)) ? GLOB : NO_MATCH;
}

static struct version_match find_naively(struct arena *arena, const version_node_vec *nodes,
                                         const char *name) {
  struct version_match best = {0};
  enum strength best_strength = NO_MATCH;
  for (uint32_t i = 0; i < nodes->count; i++) {
    vec_each (pattern, &nodes->items[i].patterns) {
      enum strength strength = try_pattern(arena, pattern, name);
      bool is_later = i > best.node_index;
      bool wins_by_scope = best.is_local && !pattern->is_local;
      bool wins_tie = strength == EXACT
                          ? wins_by_scope && !is_later
                          : wins_by_scope || (is_later && best.is_local == pattern->is_local);
      if (strength > best_strength || (strength && strength == best_strength && wins_tie)) {
        best = (struct version_match){true, pattern->is_local, strength == EXACT, i};
        best_strength = strength;
      }
    }
  }
  return best;
}

static void the_matcher_agrees_with_a_naive_one(void **state) {
  struct arena *arena = ((struct fixture *)*state)->env.arena;
  uint64_t seed = 3;
  byte_vec scratch = {0};
  for (int round = 0; round < 1000; round++) {
    struct version_node items[3] = {0};
    version_node_vec nodes = {items, COUNT_OF(items), COUNT_OF(items)};
    for (size_t left = random_below(&seed, 10); left; left--) {
      struct version_node *node = &random_item(&seed, items);
      vec_push(&node->patterns, random_pattern(arena, &seed));
    }
    const struct version_matcher *matcher = version_matcher_create(arena, &nodes, false);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
      struct version_match found = version_matcher_find(matcher, str_from(names[i]), &scratch);
      struct version_match expected = find_naively(arena, &nodes, names[i]);
      assert_int_equal(found.is_found, expected.is_found);
      assert_int_equal(found.is_local, expected.is_local);
      assert_int_equal(found.is_exact, expected.is_exact);
      assert_int_equal(found.node_index, expected.node_index);
    }
    vec_each (node, &nodes)
      vec_free(&node->patterns);
  }
  vec_free(&scratch);
}

static bool passes(const char *pattern, const char *name) {
  struct demangle_filter filter = {0};
  demangle_filter_add(&filter, pattern, false);
  bool result = demangle_filter_passes(&filter, str_from(name));
  str_map_free(&filter.identifiers);
  return result;
}

static void the_filter_spares_names_that_cannot_match(void **state) {
  (void)state;
  assert_false(passes("std::*", "_ZN5shapeC2ERKS_"));
  assert_true(passes("std::*", "_ZNKSs4sizeEv"));
  assert_false(passes("std::*", "_ZN5shape4nameERKSs"));   // shape::name(std::string const&)
  assert_true(passes("std::*", "_ZN5shape4nameIiEESsT_")); // std::string shape::name<int>(int)
  assert_true(passes("*std::*", "_ZN5shape4nameERKSs"));
  assert_false(passes("std::*", "_ZTVSt9exception"));
  assert_false(passes("typeinfo for shape*", "_ZTI6circle"));
  assert_true(passes("typeinfo for shape*", "_ZTI5shape"));
  assert_true(passes("operator new*", "_Znwm"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(the_matcher_agrees_with_a_naive_one),
      cmocka_unit_test(the_filter_spares_names_that_cannot_match),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
