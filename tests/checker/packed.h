// The two compact encodings of dynamic relocations. Each returns false if the table is malformed.
#pragma once

#include "file.h"

typedef void reloc_visitor(void *context, Elf64_Rela reloc);

bool unpack_relr(const struct file *file, struct cursor table, reloc_visitor *visit, void *context);
bool unpack_android(const struct file *file, struct cursor table, bool has_addends,
                    reloc_visitor *visit, void *context);
