// Throws and catches in a constructor, before main.
#include <cstdio>
#include <stdexcept>

template <class T> __attribute__((noinline)) T check(T value) {
  if (value > 3)
    throw std::runtime_error("caught");
  return value;
}

static struct Catcher {
  Catcher() {
    try {
      check(5);
    } catch (const std::exception &error) {
      std::printf("%s ", error.what());
    }
  }
} catcher;

// libstdc++ needs it, and newlib leaves it to the board.
extern "C" int getentropy(void *, size_t) {
  return -1;
}
