// Runs links in this process, one after another. A damaged input can name any path, so the link
// opens no real file: it reads the sample's, and what it writes is thrown away.
#pragma once

#include "sample.h"

// Aborts if the link breaks one of the guarantees that a sanitizer cannot see.
void sandbox_link(const struct sample *sample);
