// For tests of parsers whose results a link keeps until it exits. Nothing frees those, so the leak
// sanitizer would report them all.
#pragma once

int __lsan_is_turned_off(void) {
  return 1;
}
