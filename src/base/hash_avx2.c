// xxHash picks its vectors when it is compiled, and the build gives this file -mavx2.
#include "base/hash.h"

XXH128_canonical_t hash_bulk_avx2(const void *bytes, size_t size) {
  XXH128_canonical_t digest;
  XXH128_canonicalFromHash(&digest, XXH3_128bits(bytes, size));
  return digest;
}
