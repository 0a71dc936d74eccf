#include "model/gnu_table.h"

#include "base/bits.h"

enum { FIRST_BUCKET_COUNT = 4051, FIRST_GROWN_LOG2 = 12 };

uint64_t gnu_table_hash(struct str name) {
  uint64_t hash = 0;
  for (size_t i = 0; i <= name.size; i++) {
    uint32_t item = i < name.size ? (uint8_t)name.data[i] : (uint32_t)name.size;
    hash += item + (item << 17);
    hash ^= hash >> 2;
  }
  return hash;
}

static uint32_t prime_below(uint32_t limit) {
  for (uint32_t number = limit - 1;; number -= 2) {
    uint32_t divisor = 3;
    while (divisor * divisor <= number && number % divisor)
      divisor += 2;
    if (divisor * divisor > number)
      return number;
  }
}

// Entries are numbered from 1. Each joins its bucket's list at the front.
struct table {
  const gnu_hash_vec *hashes;
  uint32_t *firsts, *nexts;
  uint32_t bucket_count;
};

static void insert(struct table *table, uint32_t index) {
  uint32_t *first = &table->firsts[table->hashes->items[index] % table->bucket_count];
  table->nexts[index] = *first;
  *first = index + 1;
}

// Lists the entries, and frees the buckets.
static void drain(struct table *table, id_vec *order) {
  order->count = 0;
  for (uint32_t bucket = 0; bucket < table->bucket_count; bucket++)
    for (uint32_t at = table->firsts[bucket]; at; at = table->nexts[at - 1])
      vec_push(order, at - 1);
  memory_free(table->firsts);
}

// Neighbours with the very same hash move together, and so keep their order.
static void refill(struct table *table, const id_vec *order) {
  const uint64_t *hashes = table->hashes->items;
  for (size_t begin = 0, end = 0; begin < order->count; begin = end) {
    while (end < order->count && hashes[order->items[end]] == hashes[order->items[begin]])
      end++;
    for (size_t i = end; i-- > begin;)
      insert(table, order->items[i]);
  }
}

id_vec gnu_table_order(const gnu_hash_vec *hashes) {
  struct table table = {hashes, memory_alloc_zeroed(FIRST_BUCKET_COUNT, sizeof(uint32_t)),
                        memory_alloc(hashes->count, sizeof(uint32_t)), FIRST_BUCKET_COUNT};
  id_vec order = {0};
  for (uint32_t index = 0, grown_log2 = FIRST_GROWN_LOG2; index < hashes->count; index++) {
    insert(&table, index);
    if (index + 1 <= (uint64_t)table.bucket_count * 3 / 4)
      continue;
    drain(&table, &order);
    table.bucket_count = prime_below(1U << grown_log2++);
    table.firsts = memory_alloc_zeroed(table.bucket_count, sizeof(uint32_t));
    refill(&table, &order);
  }
  drain(&table, &order);
  memory_free(table.nexts);
  return order;
}

id_vec gnu_table_order_symbols(const struct symbol_table *symbols) {
  struct input_files inputs = symbols->sections->inputs;
  bool *is_entered = memory_alloc_zeroed(symbols->count, sizeof *is_entered);
  id_vec ids = {0};
  for (uint32_t file_id = 1; file_id < inputs.count; file_id++) {
    const struct input_file *file = inputs.items[file_id];
    for (uint32_t i = file->first_global; symbols->global_ids[file_id] && i < file->symbol_count;
         i++) {
      uint32_t id = symbol_id_in_file(symbols, file_id, i);
      if (!is_entered[id])
        vec_push(&ids, id);
      is_entered[id] = true;
    }
  }
  for (uint32_t id = 1; id < symbols->count; id++)
    if (!is_entered[id] && symbols->items[id].kind != SYMBOL_UNUSED &&
        !(symbols->items[id].flags & SYMBOL_IS_FILE_LOCAL))
      vec_push(&ids, id);
  gnu_hash_vec hashes = {0};
  vec_each (id, &ids)
    vec_push(&hashes, gnu_table_hash(symbol_name(symbols, *id)));
  id_vec order = gnu_table_order(&hashes);
  vec_each (index, &order)
    *index = ids.items[*index];
  vec_free(&hashes);
  vec_free(&ids);
  memory_free(is_entered);
  return order;
}
