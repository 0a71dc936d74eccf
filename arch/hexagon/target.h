// Qualcomm's Hexagon DSP.
#pragma once

#include "target/target.h"

extern const struct target hexagon_target;
