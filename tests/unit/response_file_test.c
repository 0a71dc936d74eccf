#include "support.h"

#include "options/response_file.h"

// The words of the file "list", joined; NULL if it is refused.
static const char *expand(struct fixture *fixture, const char *text) {
  fixture_reset_messages(fixture);
  write_text_file("list", text);
  text_vec words = {0};
  bool is_good = response_file_expand(&fixture->env, (const char *[]){"@list"}, 1, &words);
  const char *joined = is_good ? join_texts(fixture->env.arena, words.items, words.count) : NULL;
  vec_free(&words);
  return joined;
}

static void words_are_split_as_gnu_tools_do(void **state) {
  static const char *const cases[][2] = {
      {"", ""},
      {" \n\t", ""},
      {"a b\tc\n\nd", "a|b|c|d|"},
      {"a' 'b\"'\"c", "a b'c|"},
      {"'' \"\" a", "||a|"},
      {"a\\ b 'c\\'d' \\\\", "a b|c'd|\\|"},
      {"a\\", "a|"},
      {"\xef\xbb\xbf-a\r\n'b\r\nc'\r\n", "-a|b\nc|"},
      {"größe", "größe|"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(expand(*state, cases[i][0]), cases[i][1]);
}

static void files_nest_in_place(void **state) {
  write_text_file("inner", "b c");
  assert_string_equal(expand(*state, "a @inner @absent @inner"), "a|b|c|@absent|b|c|");
}

static void faults_name_the_file(void **state) {
  static const char *const cases[][2] = {
      {"a\nit's\nb", "list:2: a ' is never closed"},
      {"@list @list", "list: response files nest more than 64 deep"},
      {"\xff\xfe-", "list: the file is in UTF-16"},
      {"@.", ".: cannot read the response file"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_null(expand(*state, cases[i][0]));
    assert_contains(fixture_messages(*state), cases[i][1]);
  }
}

static void doubling_files_are_refused(void **state) {
  struct fixture *fixture = *state;
  for (int i = 0; i < 40; i++)
    write_text_file(text_format(fixture->env.arena, "%d", i),
                    text_format(fixture->env.arena, "@%d @%d", i + 1, i + 1));
  assert_null(expand(fixture, "@0"));
  assert_contains(fixture_messages(fixture), "more than 10000 response files");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(words_are_split_as_gnu_tools_do),
      FIXTURE_TEST(files_nest_in_place),
      FIXTURE_TEST(faults_name_the_file),
      FIXTURE_TEST(doubling_files_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
