// The messages for relocations that a target could not apply.
#pragma once

#include "synth/image.h"

void reloc_fault_report(const struct env *env, const struct image *image, uint32_t section_id,
                        const struct elf_reloc *reloc, enum apply_fault fault, uint64_t value);
