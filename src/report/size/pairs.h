// Decides which things of a base are which things of the new report. Each pass pairs what is still
// single by some key, so the strictest keys go first.
#pragma once

#include "report/size/sheet.h"

enum size_side { SIZE_NEW, SIZE_BASE, SIZE_SIDE_COUNT };

#define SIZE_SINGLE UINT32_MAX

// Both are by side. A partner is an index on the other side, or SIZE_SINGLE.
struct size_pairs {
  size_t counts[SIZE_SIDE_COUNT];
  uint32_t *partners[SIZE_SIDE_COUNT];
};

struct size_pairs size_pairs_create(const struct env *env, size_t new_count, size_t base_count);

static inline void size_pairs_join(struct size_pairs *pairs, uint32_t index, uint32_t base_index) {
  pairs->partners[SIZE_NEW][index] = base_index;
  pairs->partners[SIZE_BASE][base_index] = index;
}

// Zero keeps a thing out of the pass. It is called concurrently.
typedef uint64_t size_key_maker(const void *context, enum size_side side, uint32_t index);

// Things with equal keys are paired in their order, or else left single.
enum size_ties { SIZE_TIES_IN_ORDER, SIZE_TIES_STAY_SINGLE };

void size_pairs_add(const struct env *env, struct size_pairs *pairs, size_key_maker *make_key,
                    const void *context, enum size_ties ties);

// What may differ between two names that get one key. Each includes those before it.
enum size_leeway {
  SIZE_IGNORE_MANGLING,
  SIZE_IGNORE_BAD_UTF8, // Release 0.1.0 did not keep such bytes.
  SIZE_IGNORE_COUNTERS, // The numbers in count.3 and f.part.0, which an edit elsewhere changes.
};

uint64_t size_name_key(const char *name, enum size_leeway leeway);

struct size_owner_pairs {
  struct size_pairs libraries, objects;
};

// The libraries of paired members are paired too. `sheets` is by side.
struct size_owner_pairs size_pair_owners(const struct env *env,
                                         const struct size_sheet *const *sheets);
