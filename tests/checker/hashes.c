// The hash tables. Each chain is walked once, which shows what a lookup of each name would find.
#include "dynamic.h"

uint32_t sysv_hash(const char *name) {
  uint32_t hash = 0;
  for (; *name; name++) {
    hash = (hash << 4) + (uint8_t)*name;
    hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }
  return hash;
}

unsigned sysv_hash_word_size(const struct file *file) {
  return file->machine->has_wide_hash ? file->bytes.word_size : 4;
}

uint32_t gnu_hash(const char *name) {
  uint32_t hash = 5381;
  for (; *name; name++)
    hash = hash * 33 + (uint8_t)*name;
  return hash;
}

static const char *name_of(const struct dynamic *dynamic, uint64_t index) {
  return dynamic_string(dynamic, dynamic_symbol(dynamic, index).st_name);
}

enum visit { UNSEEN, PASSED, FOUND };

static void check_all_found(const struct dynamic *dynamic, enum rule rule, const uint8_t *visits) {
  for (uint64_t i = 1; i < dynamic->symbol_count && dynamic->is_count_exact; i++) {
    Elf64_Sym symbol = dynamic_symbol(dynamic, i);
    if (is_export(&symbol) && visits[i] != FOUND)
      report_complain(dynamic->file->report, rule, "%s cannot be found", name_of(dynamic, i));
  }
}

static void check_sysv(const struct dynamic *dynamic, uint8_t *visits) {
  const struct file *file = dynamic->file;
  struct cursor table = tag_memory(dynamic, DT_HASH);
  unsigned word = sysv_hash_word_size(file);
  uint64_t bucket_count = take_number(&table, word), chain_count = take_number(&table, word);
  struct cursor buckets = take(&table, word * bucket_count),
                chains = take(&table, word * chain_count);
  if (!REQUIRE(file, SYSV_HASH,
               !table.has_failed && bucket_count && bucket_count <= UINT32_MAX &&
                   chain_count == dynamic->symbol_count,
               "the table has the wrong size"))
    return;
  for (uint64_t bucket = 0; bucket < bucket_count; bucket++)
    for (uint64_t i = element(buckets, bucket, word); i; i = element(chains, i, word)) {
      if (!REQUIRE(file, SYSV_HASH, i < chain_count && visits[i] == UNSEEN,
                   "a chain strays or loops"))
        return;
      visits[i] = sysv_hash(name_of(dynamic, i)) % bucket_count == bucket ? FOUND : PASSED;
    }
  check_all_found(dynamic, RULE_SYSV_HASH, visits);
}

static bool passes_filter(struct cursor filter, unsigned shift, uint32_t hash) {
  unsigned bits = 8 * filter.word_size;
  uint64_t word = element(filter, hash / bits % (filter.size / filter.word_size), filter.word_size);
  return word >> hash % bits & word >> (hash >> shift) % bits & 1;
}

static void check_gnu(const struct dynamic *dynamic, uint8_t *visits) {
  const struct file *file = dynamic->file;
  struct cursor table = tag_memory(dynamic, DT_GNU_HASH);
  uint64_t bucket_count = take_number(&table, 4), first = take_number(&table, 4);
  uint64_t filter_words = take_number(&table, 4), shift = take_number(&table, 4);
  struct cursor filter = take(&table, filter_words * table.word_size);
  struct cursor buckets = take(&table, 4 * bucket_count), chains = slice_from(table, table.at);
  if (!REQUIRE(file, GNU_HASH,
               !table.has_failed && bucket_count && filter_words &&
                   !(filter_words & (filter_words - 1)) && shift < 32,
               "the table's header is unusable"))
    return;
  for (uint64_t bucket = 0; bucket < bucket_count; bucket++)
    for (uint64_t i = element(buckets, bucket, 4); i; i++) {
      if (!REQUIRE(file, GNU_HASH, i >= first && i < dynamic->symbol_count && visits[i] == UNSEEN,
                   "a chain strays"))
        return;
      uint32_t hash = gnu_hash(name_of(dynamic, i)), stored = element(chains, i - first, 4);
      bool is_found = hash % bucket_count == bucket && (hash | 1) == (stored | 1) &&
                      passes_filter(filter, shift, hash);
      visits[i] = is_found ? FOUND : PASSED;
      if (stored & 1)
        break;
    }
  check_all_found(dynamic, RULE_GNU_HASH, visits);
}

void check_hashes(const struct dynamic *dynamic) {
  uint8_t *visits = allocate(dynamic->symbol_count, 1);
  if (has_tag(dynamic, DT_HASH))
    check_sysv(dynamic, visits);
  memset(visits, UNSEEN, dynamic->symbol_count);
  if (has_tag(dynamic, DT_GNU_HASH))
    check_gnu(dynamic, visits);
  free(visits);
}
