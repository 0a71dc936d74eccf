// The many ways in which a script may spell a number.
#pragma once

#include "base/str.h"

// False if `word` is no number, or one that does not fit in 64 bits.
bool number_decode(struct str word, uint64_t *number);

// The bytes that a word such as 0x90cc spells; empty if it is anything else.
struct str number_decode_bytes(struct arena *arena, struct str word);
