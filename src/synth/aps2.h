// Android's packed relocations. After the letters "APS2" everything is a signed LEB128 number: the
// count, a first offset, and groups. A group has a size and flags, then the fields that its members
// share, then the other fields of each member. Offsets and addends are differences from the last.
#pragma once

#include "elf/records.h"

// Replaces `bytes` with the relocations, in whatever order packs well.
// The last `ordered_count` keep their order, and stay last.
void aps2_encode(struct elf_format format, bool with_addends, const struct elf_reloc *relocs,
                 size_t count, size_t ordered_count, byte_vec *bytes);
