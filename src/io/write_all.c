#include "io/write_all.h"

#include <errno.h>
#include <liburing.h>
#include <unistd.h>

#include "base/bits.h"

enum { PIECE_SIZE = 4 << 20, RING_SIZE = 16 };

int write_all_to_stream(int descriptor, const uint8_t *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t step = write(descriptor, data + done, size - done);
    if (step > 0)
      done += step;
    else if (step == 0 || errno != EINTR)
      return step ? errno : ENOSPC;
  }
  return 0;
}

// Writes from `begin` on, as much as the ring holds. Returns the offset up to which all is written.
static size_t write_batch(struct io_uring *ring, int descriptor, const uint8_t *data, size_t begin,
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
int write_all_to_file(int descriptor, const uint8_t *data, size_t size) {
  size_t done = 0;
  struct io_uring ring;
  if (size > PIECE_SIZE && io_uring_queue_init(RING_SIZE, &ring, 0) == 0) {
    for (size_t reached;
         done < size && (reached = write_batch(&ring, descriptor, data, done, size)) > done;)
      done = reached;
    io_uring_queue_exit(&ring);
    if (lseek(descriptor, (off_t)done, SEEK_SET) < 0)
      return errno;
  }
  return write_all_to_stream(descriptor, data + done, size - done);
}
