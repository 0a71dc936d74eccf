// What a loader finds through PT_DYNAMIC. A static program has no tags, but may have relocations.
#pragma once

#include "file.h"

struct dynamic {
  const struct file *file;
  Elf64_Dyn *tags; // Up to DT_NULL.
  size_t tag_count;
  struct cursor strings, symbols;
  // Exact if there are section headers or DT_HASH. Otherwise as many as the load has room for.
  uint64_t symbol_count;
  bool is_count_exact;
};

// A static program applies the relocations in its sections itself, whatever tags it has.
bool is_static_program(const struct file *file);

bool has_tag(const struct dynamic *dynamic, int64_t tag);
// Zero if it is missing.
uint64_t tag_value(const struct dynamic *dynamic, int64_t tag);
// The bytes from the tag's address to the end of their load. Empty if it is missing.
struct cursor tag_memory(const struct dynamic *dynamic, int64_t tag);

Elf64_Sym dynamic_symbol(const struct dynamic *dynamic, uint64_t index);
const char *dynamic_string(const struct dynamic *dynamic, uint64_t offset);
// Whether a lookup may find it. The address of an undefined function is its canonical PLT entry.
bool is_export(const Elf64_Sym *symbol);

uint32_t sysv_hash(const char *name);
unsigned sysv_hash_word_size(const struct file *file);
uint32_t gnu_hash(const char *name);

// Each of these is in the file of its name.
void check_hashes(const struct dynamic *dynamic);
void check_versions(const struct dynamic *dynamic);
void check_relocs(const struct dynamic *dynamic);
