// libFuzzer's entry points. Every fuzzer runs whole links; they differ in what they damage.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Takes --reader=NAME and --words=FILE, which libFuzzer passes over. Lists the readers and exits
// if there is no --reader.
int LLVMFuzzerInitialize(int *argc, char ***argv);

// Returns -1 for a sample that gives this reader nothing to read, and otherwise 0.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other_data,
                                 size_t other_size, uint8_t *out, size_t limit, unsigned seed);

// The same judgement as that of LLVMFuzzerTestOneInput(), without the link.
int fuzzers_judge(const uint8_t *data, size_t size);
