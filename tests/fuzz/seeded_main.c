// Drives the fuzzers without libFuzzer, so without regard to coverage: each link is a seed that has
// been damaged a few times. The same arguments give the same links.
//
//   fuzz-seeded --reader=NAME --words=FILE SEED COUNT LAST_SAMPLE SAMPLE...
//
// Each sample is written to LAST_SAMPLE before it is linked, so that a finding leaves it there.
#include <stdlib.h>
#include <unistd.h>

#include "damage.h"
#include "fuzzers.h"

enum { SEED_AT = 3, COUNT_AT, LAST_SAMPLE_AT, SAMPLES_AT };
enum { HANG_SECONDS = 60, MOST_CHANGES = 4 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t limit) {
  (void)limit;
  if (!size)
    return 0;
  size_t offset = damage_random(size);
  data[offset] = (uint8_t)damage_number(data[offset], 8);
  return damage_random(16) ? size : offset;
}

static FILE *open_or_exit(const char *path, const char *mode) {
  FILE *stream = fopen(path, mode);
  if (!stream) {
    perror(path);
    exit(2);
  }
  return stream;
}

static void read_sample(const char *path, struct draft *sample) {
  FILE *stream = open_or_exit(path, "r");
  sample->size = fread(sample->bytes, 1, sizeof sample->bytes, stream);
  fclose(stream);
}

static void write_sample(const char *path, const struct draft *sample) {
  unlink(path); // Some file systems flush a file that is truncated and written again.
  FILE *stream = open_or_exit(path, "w");
  fwrite(sample->bytes, 1, sample->size, stream);
  fclose(stream);
}

int main(int argc, char **argv) {
  static struct draft sample;
  LLVMFuzzerInitialize(&argc, &argv);
  char **paths = argv + SAMPLES_AT;
  size_t path_count = 0;
  for (int i = SAMPLES_AT; i < argc; i++) {
    read_sample(argv[i], &sample);
    if (fuzzers_judge(sample.bytes, sample.size) == 0)
      paths[path_count++] = argv[i];
  }
  if (!path_count) {
    fprintf(stderr, "no sample suits %s\n", argv[1]);
    return 2;
  }

  unsigned state = strtoul(argv[SEED_AT], NULL, 0);
  for (size_t left = strtoul(argv[COUNT_AT], NULL, 0); left; left--) {
    read_sample(paths[left % path_count], &sample);
    for (int changes = 1 + rand_r(&state) % MOST_CHANGES; changes; changes--)
      sample.size =
          LLVMFuzzerCustomMutator(sample.bytes, sample.size, sizeof sample.bytes, rand_r(&state));
    write_sample(argv[LAST_SAMPLE_AT], &sample);
    alarm(HANG_SECONDS);
    LLVMFuzzerTestOneInput(sample.bytes, sample.size);
  }
  return 0;
}
