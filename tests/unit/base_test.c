#include "support.h"

#include "base/atomic.h"
#include "base/reader.h"
#include "base/sort.h"
#include "base/str_map.h"

static int compare_keyed_ids(const void *left, const void *right) {
  const struct keyed_id *a = left, *b = right;
  return a->key != b->key ? (a->key < b->key ? -1 : 1) : (int)a->id - (int)b->id;
}

static void the_sort_is_stable(void **state) {
  struct arena *arena = ((struct fixture *)*state)->env.arena;
  static const size_t counts[] = {0, 1, 2, 17, 300, 5000, 40000};
  static const uint64_t masks[] = {0, 7, 0xff00ff0000, 1ULL << 63, UINT64_MAX};
  struct pool *pool = pool_create(((struct fixture *)*state)->env.diag);
  pool_grow(pool, 3);
  uint64_t seed = 4;
  for (size_t round = 0; round < COUNT_OF(counts) * COUNT_OF(masks); round++) {
    size_t count = counts[round % COUNT_OF(counts)];
    struct keyed_id *items = arena_array(arena, struct keyed_id, count);
    for (uint32_t i = 0; i < count; i++)
      items[i] = (struct keyed_id){random_next(&seed) & masks[round / COUNT_OF(counts)], i};
    struct keyed_id *expected = arena_copy(arena, items, count, sizeof *items);
    qsort(expected, count, sizeof *expected, compare_keyed_ids);
    sort_in_parallel(pool, items, count);
    for (size_t i = 0; i < count; i++)
      assert_int_equal(compare_keyed_ids(&items[i], &expected[i]), 0);
  }
  pool_destroy(pool);
}

static void the_map_keeps_first_values_as_it_grows(void **state) {
  struct arena *arena = ((struct fixture *)*state)->env.arena;
  struct str_map map = {0};
  assert_null(str_map_find(&map, STR("0")));
  for (uint32_t i = 0; i < 2000; i++)
    assert_int_equal(str_map_add(&map, str_from(text_format(arena, "%u", i % 1000)), i), i % 1000);
  assert_int_equal(map.count, 1000);
  assert_int_equal(*str_map_find(&map, STR("999")), 999);
  assert_null(str_map_find(&map, STR("")));
  str_map_free(&map);
}

enum { TASK_COUNT = 1000, WORKER_COUNT = 4 };

struct tally {
  unsigned runs[TASK_COUNT];
  unsigned by_worker[WORKER_COUNT]; // Not atomic: no two running tasks share a worker.
};

static void count_task(void *context, size_t index, unsigned worker) {
  struct tally *tally = context;
  relaxed_add(&tally->runs[index], 1);
  tally->by_worker[worker]++;
}

static void count_range(void *context, size_t begin, size_t end, unsigned worker) {
  for (size_t i = begin; i < end; i++)
    count_task(context, i, worker);
}

struct nest {
  struct pool *pool;
  struct tally tally;
};

static void count_within(void *context, size_t index, unsigned worker) {
  (void)index, (void)worker;
  struct nest *nest = context;
  pool_for(nest->pool, TASK_COUNT, count_task, &nest->tally);
}

static void branch_out(void *context, size_t index, unsigned worker) {
  (void)worker;
  struct nest *nest = context;
  pool_for(nest->pool, index, count_within, nest);
}

static void tasks_can_share_their_work(void **state) {
  struct pool *pool = pool_create(((struct fixture *)*state)->env.diag);
  for (unsigned round = 0; round < 20; round++) {
    pool_grow(pool, 1 + round * WORKER_COUNT / 20);
    struct nest nest = {.pool = pool};
    pool_for(pool, 5, branch_out, &nest);
    unsigned total = 0;
    for (unsigned i = 0; i < pool_size(pool); i++)
      total += nest.tally.by_worker[i];
    assert_int_equal(total, (1 + 2 + 3 + 4) * TASK_COUNT);
    for (size_t i = 0; i < TASK_COUNT; i++)
      assert_int_equal(nest.tally.runs[i], 1 + 2 + 3 + 4);
  }
  pool_destroy(pool);
}

static void the_pool_runs_each_task_once(void **state) {
  struct pool *pool = pool_create(((struct fixture *)*state)->env.diag);
  for (unsigned round = 0; round < 40; round++) {
    pool_grow(pool, 1 + round * WORKER_COUNT / 40);
    struct tally tally = {0};
    pool_for(pool, 0, count_task, &tally);
    pool_for(pool, TASK_COUNT, count_task, &tally);
    pool_for_ranges(pool, TASK_COUNT, 1 + round * round, count_range, &tally);
    unsigned total = 0;
    for (unsigned i = 0; i < pool_size(pool); i++)
      total += tally.by_worker[i];
    assert_int_equal(total, 2 * TASK_COUNT);
    for (size_t i = 0; i < TASK_COUNT; i++)
      assert_int_equal(tally.runs[i], 2);
  }
  pool_destroy(pool);
}

struct blocks {
  struct arena *arena;
  uint8_t *starts[TASK_COUNT];
};

// Enough in all to fill several chunks, and one block that needs its own.
static size_t block_size(size_t index) {
  return index == 500 ? 20 << 20 : 1 + 31 * index;
}

static void allocate_block(void *context, size_t index, unsigned worker) {
  (void)worker;
  struct blocks *blocks = context;
  blocks->starts[index] = arena_array(blocks->arena, uint8_t, block_size(index));
  blocks->starts[index][0]++;
  blocks->starts[index][block_size(index) - 1]++;
}

static void arena_blocks_are_zeroed_aligned_and_apart(void **state) {
  const struct env *env = &((struct fixture *)*state)->env;
  struct blocks blocks = {.arena = env->arena};
  struct pool *pool = pool_create(env->diag);
  pool_grow(pool, WORKER_COUNT);
  pool_for(pool, TASK_COUNT, allocate_block, &blocks);
  pool_destroy(pool);

  struct keyed_id order[TASK_COUNT];
  for (uint32_t i = 0; i < TASK_COUNT; i++) {
    order[i] = (struct keyed_id){(uintptr_t)blocks.starts[i], i};
    assert_int_equal(order[i].key % 16, 0);
    assert_int_equal(blocks.starts[i][0], block_size(i) == 1 ? 2 : 1);
  }
  sort_by_key(order, TASK_COUNT);
  for (size_t i = 1; i < TASK_COUNT; i++)
    assert_true(order[i - 1].key + block_size(order[i - 1].id) <= order[i].key);
}

static void the_reader_decodes_and_never_overruns(void **state) {
  (void)state;
  static const char bytes[] = "\x01\x02\x03\xe5\x8e\x26\xc0\xbb\x78hi\0\x80";
  struct reader in = reader_over(bytes, sizeof bytes - 1, true);
  assert_int_equal(reader_number(&in, 3), 0x010203);
  assert_int_equal(reader_uleb128(&in), 624485);
  assert_int_equal(reader_sleb128(&in), -123456);
  assert_string_equal(reader_text(&in), "hi");
  assert_false(in.failed);
  reader_uleb128(&in);
  assert_true(in.failed);
  assert_int_equal(reader_number(&in, 8), 0);

  in = reader_over("abc", 3, false);
  assert_int_equal(reader_number(&in, 2), 0x6261);
  assert_string_equal(reader_text(&in), "");
  assert_true(in.failed);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(the_sort_is_stable),
      FIXTURE_TEST(the_map_keeps_first_values_as_it_grows),
      FIXTURE_TEST(the_pool_runs_each_task_once),
      FIXTURE_TEST(tasks_can_share_their_work),
      FIXTURE_TEST(arena_blocks_are_zeroed_aligned_and_apart),
      cmocka_unit_test(the_reader_decodes_and_never_overruns),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
