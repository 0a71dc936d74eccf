// Firmware that draws on much of picolibc: formatted output, libm, the heap, TLS and constructors.
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local int counter = 40;
static _Thread_local char far_buffer[3000];
static volatile double two = 2;
static int constructed;
static jmp_buf escape;
extern int missing_variable __attribute__((weak));
extern void missing_function(void) __attribute__((weak));

__attribute__((constructor)) static void construct(void) {
  constructed = 1;
}

static int compare(const void *left, const void *right) {
  return *(const char *)left - *(const char *)right;
}

int main(void) {
  if (missing_function)
    missing_function();
  char *word = strdup("linker");
  qsort(word, strlen(word), 1, compare);
  if (!setjmp(escape))
    longjmp(escape, 1);
  counter += constructed + !&missing_variable;
  (void)strtol("99999999999999999999999", NULL, 10);
  (void)snprintf(far_buffer, sizeof far_buffer, "%s %d %.4f %.3f %d", word, counter, sqrt(two),
                 pow(two, sin(two)), errno == ERANGE);
  free(word);
  exit(puts(far_buffer) < 0);
}
