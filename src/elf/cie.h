// What a CIE of .eh_frame says of the form of its FDEs.
#pragma once

#include "base/str.h"
#include "elf/records.h"

// A DW_EH_PE encoding among the operands of a CIE's augmentation.
struct cie_encoding {
  uint32_t offset; // In the CIE's body, or 0 if the CIE has none.
  uint8_t value;
};

struct cie_operands {
  uint32_t size_offset;                // Of their size, or 0 if there are none.
  struct cie_encoding personality;     // The routine's address follows it.
  struct cie_encoding table, function; // How FDEs give the exception table and the function.
};

// `body` starts at the CIE's version. False if it cannot be read.
bool cie_read_operands(struct elf_format format, struct str body, struct cie_operands *operands);

// Zero for the forms that no address takes.
unsigned cie_encoded_size(struct elf_format format, unsigned encoding);

// The size of the body of an FDE, or of its CIE if `fde` is empty, without the DW_CFA_nop
// instructions that pad it. The whole size if it cannot be read.
size_t cie_unpadded_size(struct elf_format format, struct str cie, struct str fde);

// The size of an FDE's function address if that is an absolute number of 4 or 8 bytes. Zero if it
// is relative (DW_EH_PE_pcrel, say), or the CIE cannot be read.
unsigned cie_absolute_address_size(struct elf_format format, struct str body);
