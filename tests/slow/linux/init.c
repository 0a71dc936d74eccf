// The first process of a test kernel. It reads the clock through the vDSO, loads the modules that
// its arguments name, and exits, which makes the kernel say where it was loaded and stop.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

// From the kernel's tools/testing/selftests/vDSO/parse_vdso.c.
void vdso_init_from_sysinfo_ehdr(unsigned long base);
void *vdso_sym(const char *version, const char *name);

#ifdef __aarch64__
#define CLOCK_SYMBOL "LINUX_2.6.39", "__kernel_clock_gettime"
#else
#define CLOCK_SYMBOL "LINUX_2.6", "__vdso_clock_gettime"
#endif

static void require(int condition, const char *what) {
  if (condition)
    return;
  perror(what);
  exit(1);
}

// Or the kernel's own messages would land in the middle of a line.
static void drain_console(void) {
  fflush(stdout);
  tcdrain(STDOUT_FILENO);
}

// The coarse clock never falls back on a system call: it is read from a page whose distance from
// the code comes from the vDSO's linker script.
static void watch_clock(void) {
  vdso_init_from_sysinfo_ehdr(getauxval(AT_SYSINFO_EHDR));
  int (*read_clock)(clockid_t, struct timespec *) = vdso_sym(CLOCK_SYMBOL);
  require(read_clock != NULL, "no clock in the vDSO");
  struct timespec first, now;
  require(read_clock(CLOCK_MONOTONIC_COARSE, &first) == 0, "the vDSO's clock");
  do
    require(read_clock(CLOCK_MONOTONIC_COARSE, &now) == 0, "the vDSO's clock");
  while (now.tv_nsec == first.tv_nsec);
  printf("init: the %zu-bit vDSO's clock ticks\n", 8 * sizeof(void *));
}

int main(int argc, char **argv) {
  watch_clock();
  for (int i = 1; i < argc; i++) {
    drain_console();
    int module = open(argv[i], O_RDONLY);
    require(module >= 0 && syscall(SYS_finit_module, module, "", 0) == 0, argv[i]);
    printf("init: loaded %s\n", argv[i]);
  }
  drain_console();
}
