// What unit tests share: cmocka, seeded random numbers, and an env whose messages can be read.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/input_log.h"

// SplitMix64.
static inline uint64_t random_next(uint64_t *seed) {
  uint64_t value = *seed += 0x9e3779b97f4a7c15;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

static inline size_t random_below(uint64_t *seed, size_t limit) {
  return random_next(seed) % limit;
}

#define random_item(seed, array) (array)[random_below(seed, COUNT_OF(array))]

// A test declared with FIXTURE_TEST gets one as *state, and runs in an empty directory.
struct fixture {
  struct env env;
  FILE *stream;
  char *printed;
  size_t printed_size;
  char directory[32];
};

// Forgets every message, and that there was an error.
static inline void fixture_reset_messages(struct fixture *fixture) {
  if (fixture->stream) {
    fclose(fixture->stream);
    free(fixture->printed);
  }
  fixture->stream = open_memstream(&fixture->printed, &fixture->printed_size);
  fixture->env.diag = diag_create(fixture->env.arena, fixture->stream);
}

static inline const char *fixture_messages(struct fixture *fixture) {
  diag_checkpoint(fixture->env.diag);
  return fixture->printed;
}

static inline int fixture_set_up(void **state) {
  struct fixture *fixture = *state = calloc(1, sizeof *fixture);
  *fixture = (struct fixture){.env.arena = arena_create(), .directory = "/tmp/skald-XXXXXX"};
  fixture->env.log = arena_new(fixture->env.arena, struct input_log);
  fixture_reset_messages(fixture);
  return mkdtemp(fixture->directory) ? chdir(fixture->directory) : -1;
}

static inline int fixture_remove_entry(const char *path, const struct stat *status, int kind,
                                       struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static inline int fixture_tear_down(void **state) {
  struct fixture *fixture = *state;
  int result = nftw(fixture->directory, fixture_remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  fclose(fixture->stream);
  free(fixture->printed);
  arena_destroy(fixture->env.arena);
  free(fixture);
  return result;
}

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

static inline void write_text_file(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  fputs(text, file);
  assert_int_equal(fclose(file), 0);
}

#define assert_contains(text, part)                                                                \
  do {                                                                                             \
    if (!strstr(text, part))                                                                       \
      fail_msg("\"%s\" is not in \"%s\"", part, text);                                             \
  } while (0)

// The texts, each followed by a bar.
static inline const char *join_texts(struct arena *arena, const char *const *texts, size_t count) {
  const char *joined = "";
  for (size_t i = 0; i < count; i++)
    joined = text_format(arena, "%s%s|", joined, texts[i]);
  return joined;
}
