// The old output may be running, mapped or hard-linked, so it is never written to. The new one is
// an unnamed file in the same directory, or has a temporary name where that is impossible.
//
// The file is mapped, but only once its space is reserved: a store into a hole on a full disk
// would be a signal. Everything else is built in memory and written at the end.
#include "io/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <liburing.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/pages.h"
#include "io/temporary_name.h"
#include "io/write_all.h"

enum { SLOW_TO_FREE_SIZE = 4 << 20, SLOW_TO_UNMAP_SIZE = 32 << 20 };

enum destination { TO_UNNAMED_FILE, TO_TEMPORARY_FILE, TO_STREAM };

struct output_file {
  const char *path;
  enum destination destination;
  const char *interim_path; // How to reach the new file until it has its name.
  int descriptor;
  uint8_t *bytes;
  uint64_t size;
  bool is_mapped;
};

// /dev/stdout and its kind are links that must stay, even when they lead to a regular file.
static bool is_stream(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || text_after(path, "/dev/std") ||
                                      text_after(path, "/dev/fd/") || text_after(path, "/proc/"));
}

static bool open_unnamed(struct arena *arena, struct output_file *file, const char *directory,
                         mode_t mode) {
  file->descriptor = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  if (file->descriptor < 0)
    return false;
  file->destination = TO_UNNAMED_FILE;
  file->interim_path = text_format(arena, "/proc/self/fd/%d", file->descriptor);
  if (access(file->interim_path, F_OK) == 0)
    return true;
  close(file->descriptor);
  return false;
}

static int open_temporary(struct arena *arena, struct output_file *file, const char *directory,
                          mode_t mode) {
  // No signal may come between making the file and watching it.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  int error = EEXIST;
  for (unsigned attempt = 0; error == EEXIST; attempt++) {
    file->interim_path = text_format(arena, "%s.skald-%d-%u", directory, getpid(), attempt);
    file->descriptor = open(file->interim_path, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
    error = file->descriptor < 0 ? errno : 0;
  }
  if (!error) {
    file->destination = TO_TEMPORARY_FILE;
    temporary_name_watch(file->interim_path);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error;
}

// This and the following functions return 0 or an errno value.
static int open_destination(struct arena *arena, struct output_file *file, mode_t mode) {
  if (is_stream(file->path)) {
    file->destination = TO_STREAM;
    file->descriptor = open(file->path, O_WRONLY | O_TRUNC | O_NOCTTY | O_CLOEXEC);
    return file->descriptor < 0 ? errno : 0;
  }
  struct str prefix = {file->path, (size_t)(text_base_name(file->path) - file->path)};
  const char *directory = prefix.size ? str_to_text(arena, prefix) : "./";
  if (open_unnamed(arena, file, directory, mode))
    return 0;
  return open_temporary(arena, file, directory, mode);
}

static int reserve_and_map(struct output_file *file) {
  if (fallocate(file->descriptor, 0, 0, (off_t)file->size) != 0)
    return errno == ENOSPC || errno == EDQUOT || errno == EFBIG ? errno : 0;
  void *bytes = mmap(NULL, file->size, PROT_READ | PROT_WRITE, MAP_SHARED, file->descriptor, 0);
  if (bytes != MAP_FAILED) {
    pages_request_huge((struct pages){bytes, file->size});
    file->bytes = bytes;
    file->is_mapped = true;
  }
  return 0;
}

static void report(const struct env *env, const struct output_file *file, int error) {
  diag_error(env->diag, "%s: cannot write the output (%llu bytes): %s", file->path,
             (unsigned long long)file->size, strerror(error));
}

struct output_file *output_file_create(const struct env *env, const char *path, uint64_t size,
                                       bool is_executable) {
  // A file size limit and a reader that has left then become ordinary errors.
  signal(SIGXFSZ, SIG_IGN);
  signal(SIGPIPE, SIG_IGN);

  struct output_file *file = arena_new(env->arena, struct output_file);
  *file = (struct output_file){.path = path, .size = size, .descriptor = -1};
  int error =
      size > PTRDIFF_MAX ? EFBIG : open_destination(env->arena, file, is_executable ? 0777 : 0666);
  if (!error && file->destination != TO_STREAM)
    error = reserve_and_map(file);
  if (error) {
    report(env, file, error);
    output_file_abandon(file);
    return NULL;
  }
  if (!file->is_mapped)
    file->bytes = arena_array(env->arena, uint8_t, size);
  return file;
}

uint8_t *output_file_draft(const struct env *env, const char *path, uint64_t size) {
  void *bytes =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (bytes == MAP_FAILED) {
    diag_error(env->diag,
               "%s: out of memory for a draft of %llu bytes; raise the limit, or look for a huge "
               "alignment or gap",
               path, (unsigned long long)size);
    return NULL;
  }
  pages_request_huge((struct pages){bytes, size});
  return bytes;
}

uint8_t *output_file_bytes(const struct output_file *file) {
  return file->bytes;
}

struct str output_file_contents(const struct output_file *file) {
  return (struct str){(const char *)file->bytes, file->size};
}

// A network file system may report a failed write only now.
static int close_checked(struct output_file *file) {
  int descriptor = file->descriptor;
  file->descriptor = -1;
  return close(descriptor) == 0 ? 0 : errno;
}

// Whoever drops the last reference to a removed file frees its pages and blocks, which takes 6 to
// 18 ms per 200 MB. A ring that is left open holds that reference, and the kernel takes a ring
// apart after the process has ended. Without io_uring, unlink does the work.
static void defer_freeing(const char *old_path) {
  struct stat status;
  if (lstat(old_path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_nlink > 1 ||
      status.st_size < SLOW_TO_FREE_SIZE)
    return;
  int descriptor = open(old_path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0)
    return;
  struct io_uring ring;
  if (io_uring_queue_init(1, &ring, 0) == 0)
    io_uring_register_files(&ring, &descriptor, 1);
  close(descriptor);
}

// Renaming over the old file would need a temporary name that a kill could leave behind, and makes
// ext4 start writing the new one to disk. Another link may take the name between the two steps.
static int name_unnamed(const struct output_file *file) {
  defer_freeing(file->path);
  while (linkat(AT_FDCWD, file->interim_path, AT_FDCWD, file->path, AT_SYMLINK_FOLLOW) != 0)
    if (errno != EEXIST || (unlink(file->path) != 0 && errno != ENOENT))
      return errno;
  return 0;
}

static int name_temporary(struct output_file *file) {
  int error = close_checked(file);
  if (error)
    return error;
  if (rename(file->interim_path, file->path) != 0)
    return errno;
  temporary_name_watch(NULL);
  return 0;
}

static int finish(struct output_file *file) {
  if (file->destination == TO_STREAM) {
    int error = write_all_to_stream(file->descriptor, file->bytes, file->size);
    return error ? error : close_checked(file);
  }
  int error = file->is_mapped ? 0 : write_all_to_file(file->descriptor, file->bytes, file->size);
  if (error)
    return error;
  return file->destination == TO_UNNAMED_FILE ? name_unnamed(file) : name_temporary(file);
}

bool output_file_publish(const struct env *env, struct output_file *file) {
  // The end of the process unmaps faster, but on one thread.
  if (file->is_mapped && file->size >= SLOW_TO_UNMAP_SIZE && pool_size(env->pool) > 1)
    pages_unmap(env->pool, (struct pages){file->bytes, file->size});
  int error = finish(file);
  if (error) {
    report(env, file, error);
    output_file_abandon(file);
  }
  return !error;
}

void output_file_abandon(struct output_file *file) {
  if (file->is_mapped)
    munmap(file->bytes, file->size);
  if (file->descriptor >= 0)
    close(file->descriptor);
  if (file->destination == TO_TEMPORARY_FILE) {
    temporary_name_remove();
    temporary_name_watch(NULL);
  }
  *file = (struct output_file){.descriptor = -1};
}
