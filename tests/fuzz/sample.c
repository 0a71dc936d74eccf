#include "sample.h"

#include <ar.h>

#include "input/archive.h"

bool sample_read(const uint8_t *data, size_t size, struct sample *sample) {
  const struct mapped_file file = {.data = data, .size = size};
  if (size < SARMAG || size > SAMPLE_SIZE_LIMIT || memcmp(data, ARMAG, SARMAG) != 0)
    return false;
  struct archive_reader reader = archive_open(&file);
  struct archive_member member;
  for (sample->count = 0; sample->count < SAMPLE_FILE_LIMIT && archive_next(&reader, &member);)
    sample->files[sample->count++] =
        (struct sample_file){member.name, {(const char *)member.data, member.size}};
  return sample->count && str_equal(sample->files[0].name, STR("args"));
}

size_t sample_write(const struct sample *sample, uint8_t *out, size_t limit) {
  static char bytes[SAMPLE_SIZE_LIMIT];
  char *at = mempcpy(bytes, ARMAG, SARMAG);
  for (const struct sample_file *file = sample->files; file < sample->files + sample->count;
       file++) {
    size_t size = file->name.size + file->contents.size;
    if (at - bytes + sizeof(struct ar_hdr) + size + 2 > min_u64(limit, sizeof bytes))
      return 0;
    at +=
        sprintf(at, "#1/%-13zu%-12d%-6d%-6d%-8d%-10zu" ARFMAG, file->name.size, 0, 0, 0, 644, size);
    at = mempcpy(at, file->name.data, file->name.size);
    at = mempcpy(at, file->contents.data, file->contents.size);
    at = mempcpy(at, "\n", size % 2);
  }
  memcpy(out, bytes, at - bytes);
  return at - bytes;
}
