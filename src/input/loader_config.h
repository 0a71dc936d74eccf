// The directories that /etc/ld.so.conf gives to the loader.
#pragma once

#include "base/env.h"
#include "base/vec.h"

// The file and the directories are all inside the sysroot. Free the vector.
text_vec loader_config_directories(const struct env *env);
