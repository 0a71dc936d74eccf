#include "io/write_all.h"

#include <errno.h>
#include <liburing.h>
#include <poll.h>
#include <unistd.h>

#include "base/zeros.h"

enum { PIECE_SIZE = 4 << 20, RING_SIZE = 16 };

int write_all_to_stream(int descriptor, struct str bytes) {
  for (size_t done = 0; done < bytes.size;) {
    ssize_t step = write(descriptor, bytes.data + done, bytes.size - done);
    if (step > 0)
      done += step;
    else if (step < 0 && errno == EAGAIN) // Whoever shares the pipe has made it non-blocking.
      poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
    else if (step == 0 || errno != EINTR)
      return step ? errno : ENOSPC;
  }
  return 0;
}

// Writes from `begin` on, as much as the ring holds. Returns the offset up to which all is written.
static size_t write_batch(struct io_uring *ring, int descriptor, const char *data, size_t begin,
                          size_t size) {
  size_t end = min_u64(size, begin + (size_t)RING_SIZE * PIECE_SIZE);
  for (size_t offset = begin; offset < end; offset += PIECE_SIZE)
    io_uring_prep_write(io_uring_get_sqe(ring), descriptor, data + offset,
                        min_u64(PIECE_SIZE, end - offset), offset);
  size_t written = 0;
  for (int left = io_uring_submit(ring); left > 0; left--) {
    struct io_uring_cqe *result;
    if (io_uring_wait_cqe(ring, &result) != 0)
      return begin;
    written += result->res > 0 ? result->res : 0;
    io_uring_cqe_seen(ring, result);
  }
  return written == end - begin ? end : begin;
}

// Whatever the ring does not finish is left to plain writes, which also find the reason.
static int write_range(int descriptor, const char *data, size_t begin, size_t end) {
  struct io_uring ring;
  if (end - begin > PIECE_SIZE && io_uring_queue_init(RING_SIZE, &ring, 0) == 0) {
    for (size_t reached;
         begin < end && (reached = write_batch(&ring, descriptor, data, begin, end)) > begin;)
      begin = reached;
    io_uring_queue_exit(&ring);
  }
  if (lseek(descriptor, (off_t)begin, SEEK_SET) < 0)
    return errno;
  return write_all_to_stream(descriptor, (struct str){data + begin, end - begin});
}

int write_all_to_file(int descriptor, struct str bytes) {
  int error = ftruncate(descriptor, (off_t)bytes.size) == 0 ? 0 : errno;
  for (size_t begin = 0, end; !error && begin < bytes.size; begin = end + ZEROS_BLOCK_SIZE) {
    for (end = begin; end < bytes.size && !zeros_fill_block(bytes, end);)
      end = min_u64(end + ZEROS_BLOCK_SIZE, bytes.size);
    if (end > begin)
      error = write_range(descriptor, bytes.data, begin, end);
  }
  return error;
}
