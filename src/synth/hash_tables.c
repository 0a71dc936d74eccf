#include "synth/hash_tables.h"

#include "synth/tables.h"

enum { BLOOM_BITS_PER_SYMBOL = 8, BLOOM_SHIFT = 26, GNU_HEADER_SIZE = 16, SYSV_HEADER_WORDS = 2 };

uint32_t hash_tables_sysv_hash(struct str name) {
  uint32_t hash = 0;
  for (size_t i = 0; i < name.size; i++) {
    hash = (hash << 4) + (uint8_t)name.data[i];
    hash ^= (hash >> 24) & 0xf0;
  }
  return hash & 0x0fffffff;
}

// Loaders use the count less one as a mask, so it is a power of two.
static size_t bloom_word_count(struct elf_format format, const struct dynsym *dynsym) {
  size_t bit_count = (size_t)(dynsym->count - dynsym->first_findable) * BLOOM_BITS_PER_SYMBOL;
  return (size_t)1 << log2_ceil(bit_count / (8 * (size_t)elf_word_size(format)));
}

static uint32_t sysv_bucket_count(const struct dynsym *dynsym) {
  return dynsym->count / 2 | 1;
}

static uint64_t measure(const struct tables *tables, enum synthetic_id id) {
  const struct options *options = tables->env->options;
  const struct dynsym *dynsym = &tables->dynsym;
  struct elf_format format = tables->env->target->format;
  if (!dynsym->count ||
      !(id == SYNTHETIC_GNU_HASH ? options->dynamic.gnu_hash : options->dynamic.sysv_hash))
    return 0;
  if (id == SYNTHETIC_SYSV_HASH)
    return elf_word_size(target_hash_format(tables->env->target)) *
           (SYSV_HEADER_WORDS + (uint64_t)sysv_bucket_count(dynsym) + dynsym->count);
  uint64_t word_count = (uint64_t)dynsym->bucket_count + dynsym->count - dynsym->first_findable;
  return GNU_HEADER_SIZE + bloom_word_count(format, dynsym) * elf_word_size(format) +
         4 * word_count;
}

static void write_gnu_hash(struct elf_format format, const struct dynsym *dynsym, uint8_t *out) {
  size_t word_size = elf_word_size(format), word_count = bloom_word_count(format, dynsym);
  unsigned bits_log2 = format.is_64_bit ? 6 : 5, bit_mask = (1U << bits_log2) - 1;
  out = elf_write32(format, out, dynsym->bucket_count);
  out = elf_write32(format, out, dynsym->first_findable);
  out = elf_write32(format, out, word_count);
  uint8_t *bloom = elf_write32(format, out, BLOOM_SHIFT);
  uint8_t *buckets = bloom + word_count * word_size;
  uint8_t *chain = buckets + 4 * (size_t)dynsym->bucket_count;
  for (uint32_t index = dynsym->first_findable; index < dynsym->count; index++) {
    uint32_t hash = dynsym->items[index].hash;
    uint8_t *word = bloom + ((hash >> bits_log2) & (word_count - 1)) * word_size;
    elf_write_word(format, word,
                   elf_read_word(format, word) | UINT64_C(1) << (hash & bit_mask) |
                       UINT64_C(1) << (hash >> BLOOM_SHIFT & bit_mask));
    size_t bucket = hash % dynsym->bucket_count;
    if (!elf_read32(format, buckets + 4 * bucket))
      elf_write32(format, buckets + 4 * bucket, index);
    bool ends_bucket = index + 1 == dynsym->count ||
                       dynsym->items[index + 1].hash % dynsym->bucket_count != bucket;
    chain = elf_write32(format, chain, (hash & ~1U) | ends_bucket);
  }
}

// glibc's loader for LoongArch would take such an import for a definition, if it found it.
static bool is_tls_import(const struct tables *tables, size_t index) {
  return index < tables->dynsym.first_findable &&
         tables->image.symbols->items[tables->dynsym.items[index].symbol_id].type == STT_TLS;
}

static void write_sysv_hash(const struct tables *tables, uint8_t *out) {
  const struct dynsym *dynsym = &tables->dynsym;
  struct elf_format format = target_hash_format(tables->env->target);
  size_t bucket_count = sysv_bucket_count(dynsym), word_size = elf_word_size(format);
  uint8_t *buckets =
      elf_write_word(format, elf_write_word(format, out, bucket_count), dynsym->count);
  uint8_t *chains = buckets + word_size * bucket_count;
  // Each entry goes to the head of its chain. The imports go in first, because musl looks no
  // further than the first entry of a name. Definitions go in backwards, so that a chain has the
  // versions of a name in the order of .dynsym.
  for (size_t step = 1; step < dynsym->count; step++) {
    size_t index =
        step < dynsym->first_findable ? step : dynsym->count - 1 - (step - dynsym->first_findable);
    if (is_tls_import(tables, index))
      continue;
    uint8_t *bucket =
        buckets + word_size * (hash_tables_sysv_hash(dynsym->items[index].name) % bucket_count);
    elf_write_word(format, chains + word_size * index, elf_read_word(format, bucket));
    elf_write_word(format, bucket, index);
  }
}

static void write_section(const struct tables *tables, enum synthetic_id id, uint8_t *out) {
  if (id == SYNTHETIC_GNU_HASH)
    write_gnu_hash(tables->env->target->format, &tables->dynsym, out);
  else
    write_sysv_hash(tables, out);
}

const struct synthetic_owner hash_tables_owner = {.measure = measure, .write = write_section};
