// Little-endian AArch64 with 64-bit pointers, as Arm's ELF and System V ABIs describe it.
#pragma once

#include "target/target.h"

extern const struct target aarch64_target;
