// The patterns of an EXCLUDE_FILE, matched all at once. Generated scripts list thousands.
#pragma once

#include "input/file.h"
#include "script/syntax.h"

struct exclusions;

struct exclusions *exclusions_create(struct arena *arena, const struct file_pattern *patterns);
void exclusions_destroy(struct exclusions *exclusions);

// `exclusions` may be NULL. May run concurrently.
bool exclusions_have(const struct exclusions *exclusions, const struct input_file *file);
