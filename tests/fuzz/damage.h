// Random changes that know where a file's records, fields and words are. Blind ones would mostly
// be stopped by the first check, or land in bytes that no linker reads.
#pragma once

#include "sample.h"

// A file that is being changed, with room to grow.
struct draft {
  uint8_t bytes[SAMPLE_SIZE_LIMIT];
  size_t size;
};

// Keywords, options, and the names of sections and symbols that mean something to skald.
enum word_kind { WORD_OPTION, WORD_SECTION, WORD_SYMBOL, WORD_KEYWORD, WORD_KIND_COUNT };

// From libFuzzer, or from seeded_main.c. Returns the new size.
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t limit);

void damage_seed(uint64_t seed);
uint64_t damage_random(uint64_t limit); // Below it; 0 if that is 0.
#define damage_pick(array) (array)[damage_random(COUNT_OF(array))]

// Reads a file of words, one a line.
void damage_load_words(const char *path);
struct str damage_word(enum word_kind kind);

// A value near `old`, or at one of the edges of `bit_count` bits.
uint64_t damage_number(uint64_t old, unsigned bit_count);

// Replaces `size` bytes at `offset`, if there is room. `with` may lie in the draft.
void damage_splice(struct draft *draft, size_t offset, size_t size, struct str with);

void damage_text(struct draft *draft, enum word_kind kind);
void damage_add_option(struct draft *arguments);
void damage_borrow_line(struct draft *draft, struct str lender);
void damage_archive(struct draft *draft);

// These two look only at sections whose names hold one of the `parts`; NULL stands for them all.
bool damage_has_section(struct str file, const char *const *parts);
void damage_elf(struct draft *draft, const char *const *parts);
