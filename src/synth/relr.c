#include "synth/relr.h"

void relr_encode(const struct keyed_id *places, size_t count, unsigned word_size, word_vec *words) {
  uint64_t span = (uint64_t)(8 * word_size - 1) * word_size;
  words->count = 0;
  for (size_t i = 0; i < count;) {
    vec_push(words, places[i].key);
    for (uint64_t base = places[i++].key + word_size; i < count && places[i].key - base < span;
         base += span) {
      uint64_t bitmap = 0;
      for (; i < count && places[i].key - base < span; i++)
        bitmap |= UINT64_C(1) << (places[i].key - base) / word_size;
      vec_push(words, bitmap << 1 | 1);
    }
  }
}
