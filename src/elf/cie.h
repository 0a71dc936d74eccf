// What a CIE of .eh_frame says of the form of its FDEs.
#pragma once

#include "base/str.h"
#include "elf/records.h"

// The size of an FDE's function address if that is a plain number of 4 or 8 bytes. Zero if it
// counts from something, or if the CIE cannot be read. `body` starts at the CIE's version.
unsigned cie_absolute_address_size(struct elf_format format, struct str body);
