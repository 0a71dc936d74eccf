// The empty slots of a concurrent hash table.
#pragma once

#include "base/env.h"

// A fresh page that is read before it is written takes two faults, and the second interrupts every
// thread. These have been written to.
uint64_t *hash_slots_create(const struct env *env, size_t count);
