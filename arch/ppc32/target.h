// 32-bit big-endian PowerPC, as its System V ABI describes it, with the Secure PLT.
#pragma once

#include "target/target.h"

extern const struct target ppc32_target;
