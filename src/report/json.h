// Users' text as a JSON string.
#pragma once

#include <stdio.h>

#include "base/str.h"

// Prints it in quotes, safe for a terminal and for the inside of an HTML script element. Each byte
// that is not part of valid UTF-8 becomes U+FFFD. No other thread may use the stream.
void json_print_string(FILE *stream, struct str text);
