// Users' text as JSON strings.
#pragma once

#include <stdio.h>

#include "base/str.h"

// Prints "KEY":"TEXT", safe for a terminal, or null for NULL. Each byte that is not part of valid
// UTF-8 becomes U+FFFD, and a second field, KEY_hex, then has the exact bytes. No other thread may
// use the stream.
void json_print_field(FILE *stream, const char *key, const char *text);

// Adds the text to `out` as a reader of the first field would get it.
void json_make_valid(byte_vec *out, struct str text);
