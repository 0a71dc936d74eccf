// Holds ELF files to what kernels, loaders, unwinders and debuggers assume. It shares no code with
// the linker, so that a misreading of the ABI there is not repeated here.
#include "checks.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum status { SOUND, FAULTY, UNCHECKED };

static const char usage[] = "usage: check-elf [--waive=RULE]... FILE...\n"
                            "       check-elf --rules\n";

static void check_bytes(struct report *report, const uint8_t *bytes, uint64_t size) {
  struct file file;
  if (file_open(&file, report, bytes, size)) {
    check_sections(&file);
    check_symbols(&file);
    check_notes(&file);
    check_attributes(&file);
    check_eh_frame(&file);
    if (file.header.e_type != ET_REL) {
      check_segments(&file);
      check_relro(&file);
      check_dynamic(&file);
      check_exidx(&file);
      check_sframe(&file);
      check_debug(&file);
    }
  }
  file_close(&file);
}

static enum status check_path(struct report report, const char *path) {
  report.path = path;
  struct stat status;
  void *bytes = MAP_FAILED;
  int descriptor = open(path, O_RDONLY | O_NONBLOCK);
  // One byte more, because an empty file cannot be mapped.
  if (descriptor >= 0 && fstat(descriptor, &status) == 0)
    bytes = mmap(NULL, status.st_size + 1, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (bytes == MAP_FAILED)
    perror(path);
  if (descriptor >= 0)
    close(descriptor);
  if (bytes == MAP_FAILED)
    return UNCHECKED;
  check_bytes(&report, bytes, status.st_size);
  munmap(bytes, status.st_size + 1);
  return report_is_clean(&report) ? SOUND : FAULTY;
}

int main(int count, char **arguments) {
  if (count == 2 && strcmp(arguments[1], "--rules") == 0) {
    report_list_rules();
    return SOUND;
  }
  static const char waive[] = "--waive=";
  struct report report = {0};
  int next = 1;
  for (; next < count && strncmp(arguments[next], waive, strlen(waive)) == 0; next++)
    if (!report_waive(&report, arguments[next] + strlen(waive))) {
      fprintf(stderr, "check-elf: %s names no rule; --rules lists them\n", arguments[next]);
      return UNCHECKED;
    }
  if (next == count) {
    fputs(usage, stderr);
    return UNCHECKED;
  }
  enum status worst = SOUND;
  for (; next < count; next++) {
    enum status status = check_path(report, arguments[next]);
    worst = status > worst ? status : worst;
  }
  return worst;
}
