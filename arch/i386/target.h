// 32-bit x86, as the Intel386 System V psABI describes it.
#pragma once

#include "target/target.h"

extern const struct target i386_target;
