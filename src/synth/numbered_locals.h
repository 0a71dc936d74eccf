// -z unique-symbol, for tools such as live patchers that know a function only by its name. Each
// local symbol NAME becomes NAME.0, NAME.1 and so on, in the order of the inputs. All are renamed,
// so that none can clash with one that was called NAME.0 already.
#pragma once

#include "synth/image.h"

// The names, by file id and then by ELF's number.
const char ***numbered_locals_make(const struct env *env, const struct image *image);
