// Uses all that start-up code must prepare: data, zeros, constructors, the heap and the stack.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef ZEROS_SIZE
#define ZEROS_SIZE 100
#endif

enum { HEAP_SIZE = 4000 };

char zeros[ZEROS_SIZE];
int initial = 7;
static int has_constructed;

__attribute__((constructor)) static void construct(void) {
  has_constructed = 1;
}

int main(void) {
  char *block = malloc(HEAP_SIZE);
  if (!block)
    return 1;
  memset(block, 1, HEAP_SIZE);
  int sum = 0;
  for (size_t i = 0; i < sizeof zeros; i++)
    sum |= zeros[i];
  printf("hello %d %d %d\n", sum, initial, has_constructed);
  free(block);
  exit(0);
}
