// The values of Tag_CPU_arch, and how they combine.
#pragma once

#include "arch/arm32/internal.h"

// The functions here take only numbers below this.
enum { ARM32_ARCHITECTURE_COUNT = 23 };

// As a value of Tag_CPU_arch_profile; zero if the architecture has several, or predates them.
uint64_t arm32_architecture_profile(uint64_t number);

// The least architecture that has all that both do.
uint64_t arm32_merge_architectures(uint64_t a, uint64_t b);

// Whether code for one of them is likely to hold instructions that the other's processors lack,
// though some architecture has both sets.
bool arm32_architectures_are_at_odds(uint64_t a, uint64_t b);

// The output's feature_bits for that architecture and profile.
feature_bits arm32_architecture_features(uint64_t number, uint64_t profile);

const char *arm32_architecture_name(uint64_t number);
