// Little-endian 32-bit Arm with the EABI, in both of its instruction sets: ARM and Thumb.
#pragma once

#include "target/target.h"

extern const struct target arm32_target;
