#include "io/output_file.h"

#include <errno.h>

#include "io/draft_memory.h"

static uint8_t *build_in_memory(const struct env *env, struct publication_entry *entry,
                                uint64_t size) {
  uint8_t *bytes = draft_memory(env, entry->request.path, size);
  if (bytes)
    entry->file.unwritten = (struct str){(const char *)bytes, size};
  else
    publication_drop(entry);
  return bytes;
}

uint8_t *output_file_create(const struct env *env, struct publication_request request,
                            uint64_t size) {
  struct publication_entry *entry = publication_add(env, request);
  if (!entry ||
      !publication_check(env, entry, size > PTRDIFF_MAX ? EFBIG : new_file_map(&entry->file, size)))
    return NULL;
  return entry->file.mapping.bytes ? entry->file.mapping.bytes : build_in_memory(env, entry, size);
}

uint8_t *output_file_create_sparse(const struct env *env, struct publication_request request,
                                   uint64_t size) {
  struct publication_entry *entry = publication_add(env, request);
  return entry ? build_in_memory(env, entry, size) : NULL;
}
