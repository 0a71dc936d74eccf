// RELR: relative relocations as a bitmap. An even word is an address to relocate. An odd word's
// other bits stand for the words that follow the last address covered.
#pragma once

#include "base/sort.h"

typedef VEC(uint64_t) word_vec;

// The keys of `places` are ascending addresses, each a multiple of `word_size`.
void relr_encode(const struct keyed_id *places, size_t count, unsigned word_size, word_vec *words);
