// Large files are mapped. Small ones are read, which costs less than a mapping and its faults,
// and so is whatever cannot be mapped.
#include "io/mapped_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/atomic.h"
#include "base/farewell.h"
#include "base/pages.h"
#include "base/vec.h"
#include "io/input_log.h"

enum {
  SMALL_FILE_SIZE = 64 << 10,
  // Linux allows a process 65,530 mappings by default, and the heap and the stacks need some.
  MAX_MAPPING_COUNT = 56000,
  STREAM_STEP_SIZE = 64 << 10,
  MAX_STREAM_SIZE = 1 << 30, // An endless device must not take all memory.
};

struct listed_file {
  struct mapped_file file;
  const struct listed_file *next;
};

// Mappings belong to the process, and the fault handler can reach nothing but a global.
static struct {
  const struct listed_file *first; // Release and acquire publish the entries.
  size_t count;
  uint8_t is_reporting;
} mappings;

static bool map(int descriptor, struct listed_file *entry) {
  if (relaxed_add(&mappings.count, 1) >= MAX_MAPPING_COUNT)
    return false;
  void *data = mmap(NULL, entry->file.size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (data == MAP_FAILED)
    return false;
  entry->file.data = data;
  entry->file.is_mapped = true;
  entry->next = relaxed_load(&mappings.first);
  while (!__atomic_compare_exchange_n(&mappings.first, &entry->next, entry, true, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED)) {
  }
  return true;
}

// Reads `size` bytes, or fewer at the end of the file. Returns how many, or -1.
static ssize_t read_fully(int descriptor, uint8_t *data, size_t size) {
  size_t done = 0;
  while (done < size) {
    ssize_t step = read(descriptor, data + done, size - done);
    if (step == 0)
      break;
    if (step < 0 && errno != EINTR)
      return -1;
    done += step < 0 ? 0 : step;
  }
  return (ssize_t)done;
}

static bool read_regular(struct arena *arena, int descriptor, struct mapped_file *file) {
  uint8_t *data = arena_array(arena, uint8_t, file->size);
  ssize_t size = read_fully(descriptor, data, file->size);
  file->data = data;
  file->size = size;
  return size >= 0;
}

static bool read_stream(struct arena *arena, int descriptor, struct mapped_file *file) {
  byte_vec bytes = {0};
  int error = 0;
  for (ssize_t size = STREAM_STEP_SIZE; size == STREAM_STEP_SIZE && !error;) {
    vec_reserve(&bytes, bytes.count + STREAM_STEP_SIZE);
    size = read_fully(descriptor, bytes.items + bytes.count, STREAM_STEP_SIZE);
    if (size < 0)
      error = errno;
    else if ((bytes.count += size) > MAX_STREAM_SIZE)
      error = EFBIG;
  }
  if (!error) {
    file->data = arena_copy(arena, bytes.items, bytes.count, 1);
    file->size = bytes.count;
  }
  vec_free(&bytes);
  errno = error;
  return !error;
}

static const struct mapped_file *load(struct arena *arena, int descriptor, const char *path) {
  struct stat status;
  if (fstat(descriptor, &status) != 0)
    return NULL;
  if (S_ISDIR(status.st_mode)) {
    errno = EISDIR;
    return NULL;
  }
  struct listed_file *entry = arena_new(arena, struct listed_file);
  struct mapped_file *file = &entry->file;
  file->path = str_to_text(arena, str_from(path));
  file->size = status.st_size;
  file->device = status.st_dev;
  file->inode = status.st_ino;
  if (!S_ISREG(status.st_mode) || !file->size)
    return read_stream(arena, descriptor, file) ? file : NULL;
  if (file->size > SMALL_FILE_SIZE && map(descriptor, entry))
    return file;
  return read_regular(arena, descriptor, file) ? file : NULL;
}

const struct mapped_file *mapped_file_open(const struct env *env, const char *path) {
  int descriptor = open(input_log_locate(env, path), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return NULL;
  const struct mapped_file *file = load(env->arena, descriptor, path);
  int error = errno;
  close(descriptor);
  if (file && env->log)
    input_log_add(env, file);
  errno = error;
  return file;
}

void mapped_file_release(const struct env *env, const struct mapped_file *file,
                         const uint8_t *begin, const uint8_t *end) {
  size_t page_size = (size_t)getpagesize();
  const uint8_t *first = begin + (-(uintptr_t)begin & (page_size - 1));
  if (file->is_mapped && file->data <= first && first < end && end <= file->data + file->size)
    pages_unmap(env->pool,
                (struct pages){(uint8_t *)first, align_down((size_t)(end - first), page_size)});
}

static bool begins_with(const struct mapped_file *file, struct str mark) {
  return file->size >= mark.size && memcmp(file->data, mark.data, mark.size) == 0;
}

bool mapped_file_text(const struct env *env, const struct mapped_file *file, struct str *text) {
  if (begins_with(file, STR("\xff\xfe")) || begins_with(file, STR("\xfe\xff"))) {
    diag_error(env->diag, "%s: the file is in UTF-16; save it as UTF-8", file->path);
    return false;
  }
  struct str mark = STR("\xef\xbb\xbf");
  size_t skipped = begins_with(file, mark) ? mark.size : 0;
  *text = (struct str){(const char *)file->data + skipped, file->size - skipped};
  return true;
}

bool mapped_file_open_text(const struct env *env, const char *path, struct str *text) {
  const struct mapped_file *file = mapped_file_open(env, path);
  if (!file)
    diag_error(env->diag, "cannot open %s: %s", path, strerror(errno));
  return file && mapped_file_text(env, file, text);
}

// Safe in a signal handler. Control characters in a path must not reach the terminal.
static void write_last_words(const char *path, const char *problem) {
  const char *parts[] = {"skald: error: ", path, problem};
  char line[8192];
  size_t size = 0;
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    for (const char *at = parts[i]; *at && size < sizeof line - 1; at++)
      line[size++] = (uint8_t)*at < ' ' ? '?' : *at;
  line[size++] = '\n';
  while (write(STDERR_FILENO, line, size) < 0 && errno == EINTR) {
  }
}

static void report_fault(int signal_number, siginfo_t *fault, void *context) {
  (void)signal_number, (void)context;
  // Several threads may fault at once. One reports, and ends them all.
  if (!relaxed_claim(&mappings.is_reporting))
    for (;;)
      pause();
  const struct listed_file *entry = __atomic_load_n(&mappings.first, __ATOMIC_ACQUIRE);
  while (entry && (uintptr_t)fault->si_addr - (uintptr_t)entry->file.data >= entry->file.size)
    entry = entry->next;
  if (entry)
    write_last_words(entry->file.path, ": the file was truncated or became unreadable during the "
                                       "link; link again once it is complete");
  else
    write_last_words("", "cannot write the output; the disk may be full or failing");
  farewell_exit(1);
}

void mapped_file_catch_truncation(void) {
  sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = report_fault, .sa_flags = SA_SIGINFO},
            NULL);
}
