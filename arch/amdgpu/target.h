// Code objects for AMD's GPUs. There is no PLT, no thread-local storage and no copy relocation.
#pragma once

#include "target/target.h"

extern const struct target amdgpu_target;
