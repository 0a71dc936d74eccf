// The string that names an instruction set, such as "rv64i2p1_m2p0_zicsr2p0": a base, and
// extensions with their versions.
#pragma once

#include "base/str.h"

struct isa_extension {
  struct str name; // Points into the text that it was read from.
  uint32_t major, minor;
  bool has_version;
};

// In canonical order, the base first. A zeroed one is empty.
typedef VEC(struct isa_extension) riscv_isa;

// Adds the extensions that `text` names, and keeps the later of two versions. False if it does not
// begin with `prefix`, which is "rv32" or "rv64".
bool riscv_isa_add(riscv_isa *isa, const char *prefix, const char *text);

bool riscv_isa_has(const riscv_isa *isa, const char *name);

const char *riscv_isa_text(struct arena *arena, const char *prefix, const riscv_isa *isa);
