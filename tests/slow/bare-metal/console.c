// What a board adds to newlib's nosys.specs: output and an exit, here through semihosting.
enum { WRITE_CHARACTER = 0x03, EXIT = 0x18, APPLICATION_EXIT = 0x20026 };

static void host(int operation, const void *argument) {
  __asm__ volatile("mov r0, %0; mov r1, %1; svc 0x123456"
                   :
                   : "r"(operation), "r"(argument)
                   : "r0", "r1", "lr", "memory");
}

int _write(int descriptor, const char *bytes, int size) {
  (void)descriptor;
  for (int i = 0; i < size; i++)
    host(WRITE_CHARACTER, bytes + i);
  return size;
}

void _exit(int status) {
  for (;;)
    host(EXIT, (const void *)(APPLICATION_EXIT + (long)status));
}
