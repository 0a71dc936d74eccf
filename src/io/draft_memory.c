#include "io/draft_memory.h"

#include <sys/mman.h>

#include "base/pages.h"

uint8_t *draft_memory(const struct env *env, const char *path, uint64_t size) {
  size_t mapped_size = max_u64(size, 1); // A raw image may be empty.
  void *bytes = mmap(NULL, mapped_size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (bytes == MAP_FAILED) {
    diag_error(env->diag,
               "%s: out of memory for a draft of %llu bytes; raise the limit, or look for a huge "
               "alignment or gap",
               path, (unsigned long long)size);
    return NULL;
  }
  pages_request_huge((struct pages){bytes, mapped_size});
  return bytes;
}
