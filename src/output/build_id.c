#include "output/build_id.h"

#include <errno.h>
#include <unistd.h>

#include "base/hash.h"
#include "options/options.h"

enum { RANGE_SIZE = 1 << 20 };

struct hashing {
  const uint8_t *file;
  XXH128_canonical_t *digests;
};

static void hash_range(void *context, size_t begin, size_t end, unsigned worker) {
  (void)worker;
  const struct hashing *hashing = context;
  hashing->digests[begin / RANGE_SIZE] = hash_bulk(hashing->file + begin, end - begin);
}

static void write_hash(const struct env *env, const uint8_t *file, size_t file_size, uint8_t *id) {
  size_t range_count = (file_size + RANGE_SIZE - 1) / RANGE_SIZE,
         size = env->options->build_id_size;
  struct hashing hashing = {file, arena_array(env->arena, XXH128_canonical_t, range_count)};
  pool_for_ranges(env->pool, file_size, RANGE_SIZE, hash_range, &hashing);
  XXH128_canonical_t digest;
  for (size_t offset = 0; offset < size; offset += sizeof digest) {
    XXH128_canonicalFromHash(
        &digest, XXH3_128bits_withSeed(hashing.digests, range_count * sizeof digest, offset));
    memcpy(id + offset, &digest, min_u64(size - offset, sizeof digest));
  }
}

void build_id_write(const struct env *env, const uint8_t *file, size_t file_size, uint8_t *id) {
  const struct options *options = env->options;
  if (options->build_id_kind == BUILD_ID_HASH)
    write_hash(env, file, file_size, id);
  else if (options->build_id_kind == BUILD_ID_GIVEN)
    memcpy(id, options->build_id_bytes, options->build_id_size);
  else if (getentropy(id, options->build_id_size) != 0)
    diag_error(env->diag, "cannot make a random build ID: %s; use --build-id=sha1",
               strerror(errno));
}
