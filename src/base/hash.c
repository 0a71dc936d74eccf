#include "base/hash.h"

XXH128_canonical_t hash_bulk(const void *bytes, size_t size) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return hash_bulk_avx2(bytes, size);
#endif
  XXH128_canonical_t digest;
  XXH128_canonicalFromHash(&digest, XXH3_128bits(bytes, size));
  return digest;
}
