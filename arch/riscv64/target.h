// Little-endian RISC-V with 64-bit pointers, as the RISC-V ELF psABI describes it.
#pragma once

#include "target/target.h"

extern const struct target riscv64_target;
