#include "arch/arm32/architectures.h"

// What each architecture has.
enum {
  V4 = 1 << 0,
  V4T = V4 | 1 << 1,
  V5T = V4T | 1 << 2,
  V5TE = V5T | 1 << 3,
  V5TEJ = V5TE | 1 << 4,
  V6 = V5TEJ | 1 << 5,
  V6K = V6 | 1 << 6,
  V6KZ = V6K | 1 << 7,
  LONG_BL = 1 << 8,
  MOVW = 1 << 9,
  V6T2 = V6 | LONG_BL | MOVW | 1 << 10,
  V6_M = V6K | LONG_BL | 1 << 11,
  V6S_M = V6_M | 1 << 12,
  V7 = V6KZ | V6T2 | V6S_M,
  V7E_M = V7 | 1 << 13,
  V8_M_BASE = V6S_M | MOVW | 1 << 14,
  V8_M_MAIN = V7E_M | V8_M_BASE,
  V8_1_M = V8_M_MAIN | 1 << 15,
  V8_R = V8_1_M | 1 << 16,
  V8_A = V8_R | 1 << 17,
  V8_1_A = V8_A | 1 << 18,
  V8_2_A = V8_1_A | 1 << 19,
  V8_3_A = V8_2_A | 1 << 20,
  V9_A = V8_3_A | 1 << 21,
};

// Each comes after all that it extends. Armv8-A code may declare that it suits Armv8-R too, and the
// reverse, so those two only rule out the M profile.
static const struct architecture {
  uint8_t number, profile;
  uint32_t abilities;
  const char *name;
} architectures[ARM32_ARCHITECTURE_COUNT] = {
    {0, 0, 0, "Armv3"},
    {1, 0, V4, "Armv4"},
    {2, 0, V4T, "Armv4T"},
    {3, 0, V5T, "Armv5T"},
    {4, 0, V5TE, "Armv5TE"},
    {5, 0, V5TEJ, "Armv5TEJ"},
    {6, 0, V6, "Armv6"},
    {9, 0, V6K, "Armv6K"},
    {7, 0, V6KZ, "Armv6KZ"},
    {8, 0, V6T2, "Armv6T2"},
    {11, 'M', V6_M, "Armv6-M"},
    {12, 'M', V6S_M, "Armv6S-M"},
    {10, 0, V7, "Armv7"},
    {13, 'M', V7E_M, "Armv7E-M"},
    {16, 'M', V8_M_BASE, "Armv8-M Baseline"},
    {17, 'M', V8_M_MAIN, "Armv8-M Mainline"},
    {21, 'M', V8_1_M, "Armv8.1-M"},
    {15, 'S', V8_R, "Armv8-R"},
    {14, 'S', V8_A, "Armv8-A"},
    {18, 'A', V8_1_A, "Armv8.1-A"},
    {19, 'A', V8_2_A, "Armv8.2-A"},
    {20, 'A', V8_3_A, "Armv8.3-A"},
    {22, 'A', V9_A, "Armv9-A"},
};

static const struct architecture *architecture_of(uint64_t number) {
  const struct architecture *found = architectures;
  while (found->number != number)
    found++;
  return found;
}

uint64_t arm32_architecture_profile(uint64_t number) {
  return architecture_of(number)->profile;
}

const char *arm32_architecture_name(uint64_t number) {
  return architecture_of(number)->name;
}

uint64_t arm32_merge_architectures(uint64_t a, uint64_t b) {
  uint32_t needed = architecture_of(a)->abilities | architecture_of(b)->abilities;
  const struct architecture *merged = architectures;
  while (needed & ~merged->abilities)
    merged++;
  return merged->number;
}

static bool has(const struct architecture *architecture, uint32_t abilities) {
  return !(abilities & ~architecture->abilities);
}

// Old Thumb code is often linked into programs for Armv6-M and Armv7-M, but not for Armv8-M.
static bool is_foreign_to_m(const struct architecture *code, const struct architecture *m) {
  if (m->profile != 'M')
    return false;
  if (!has(m, V8_M_BASE))
    return !has(code, V4T);
  return !has(code, V6_M) || (!has(m, V7) && has(code, V7) && !has(code, V8_M_BASE));
}

bool arm32_architectures_are_at_odds(uint64_t a, uint64_t b) {
  return is_foreign_to_m(architecture_of(a), architecture_of(b)) ||
         is_foreign_to_m(architecture_of(b), architecture_of(a));
}

// Objects that name no architecture get today's instructions.
feature_bits arm32_architecture_features(uint64_t number, uint64_t profile) {
  const struct architecture *own = architecture_of(number);
  feature_bits features = profile == 'M' ? LACKS_ARM : 0;
  if (!number)
    return features;
  if (own->abilities == V7 && profile != 'M' && profile != 'R')
    features |= MAY_BE_CORTEX_A8;
  if (own->profile != 'M' || !has(own, V8_M_BASE))
    features |= LACKS_SG;
  return features | (has(own, V5T) ? 0 : LACKS_BLX) |
         (has(own, LONG_BL) ? 0 : LACKS_LONG_THUMB_BL) | (has(own, MOVW) ? 0 : LACKS_MOVW) |
         (has(own, V6T2) ? 0 : LACKS_THUMB2);
}
