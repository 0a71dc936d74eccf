// forbid FEATURE PROGRAM [ARGUMENT...]: runs a program as a container or a poorer file system
// would, where one of the features below is refused.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// A system call fails if its third argument has all of `flags`.
static const struct feature {
  const char *name;
  unsigned call, flags, error;
} features[] = {
    {"io_uring", SYS_io_uring_setup, 0, EPERM},       {"fallocate", SYS_fallocate, 0, EOPNOTSUPP},
    {"O_TMPFILE", SYS_openat, O_TMPFILE, EOPNOTSUPP}, {"threads", SYS_clone3, 0, EAGAIN},
    {"disk-space", SYS_fallocate, 0, ENOSPC},         {"linkat", SYS_linkat, 0, EPERM},
    {"renameat2", SYS_renameat2, 0, EINVAL},
};

static int forbid(const struct feature *feature) {
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, feature->call, 0, 4),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
      BPF_STMT(BPF_ALU | BPF_AND | BPF_K, feature->flags),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, feature->flags, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | feature->error),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog filter = {sizeof steps / sizeof steps[0], steps};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
    return -1;
  // The call must now fail in the promised way, or the tests would prove nothing.
  return syscall(feature->call, -1, "", feature->flags, 0) == -1 && errno == (int)feature->error
             ? 0
             : -1;
}

int main(int argc, char **argv) {
  errno = EINVAL;
  for (size_t i = 0; argc > 2 && i < sizeof features / sizeof features[0]; i++)
    if (strcmp(argv[1], features[i].name) == 0 && forbid(&features[i]) == 0)
      execvp(argv[2], argv + 2);
  perror("forbid");
  return 2;
}
