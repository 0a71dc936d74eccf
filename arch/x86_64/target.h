// x86-64, as its System V psABI describes it.
#pragma once

#include "target/target.h"

extern const struct target x86_64_target;
