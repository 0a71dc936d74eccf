#include "elf/cie.h"

#include <dwarf.h>

#include "base/reader.h"

// A DW_EH_PE encoding has its size in the low three bits, then a sign bit, then what it counts
// from.
enum { SIZE_MASK = 0x07, BASE_MASK = 0xf0 };

unsigned cie_encoded_size(struct elf_format format, unsigned encoding) {
  unsigned form = encoding & SIZE_MASK;
  if (form == DW_EH_PE_absptr)
    return elf_word_size(format);
  return form == DW_EH_PE_udata4 ? 4 : form == DW_EH_PE_udata8 ? 8 : 0;
}

static struct cie_encoding read_encoding(struct reader *in, struct str body) {
  uint32_t offset = (uint32_t)(body.size - reader_left(in));
  return (struct cie_encoding){offset, (uint8_t)reader_number(in, 1)};
}

// After a "z", each letter of the augmentation has its operands in turn.
bool cie_read_operands(struct elf_format format, struct str body, struct cie_operands *operands) {
  *operands = (struct cie_operands){0};
  struct reader in = reader_over(body.data, body.size, format.is_big_endian);
  uint64_t version = reader_number(&in, 1);
  const char *letters = reader_text(&in);
  if (in.failed || *letters != 'z')
    return !in.failed && !*letters;
  reader_uleb128(&in); // The factor for code,
  reader_uleb128(&in); // that for data,
  if (version == 1)    // and the column of the return address.
    reader_take(&in, 1);
  else
    reader_uleb128(&in);
  operands->size_offset = (uint32_t)(body.size - reader_left(&in));
  reader_uleb128(&in);
  for (; *letters; letters++) {
    if (*letters == 'L') {
      operands->table = read_encoding(&in, body);
    } else if (*letters == 'R') {
      operands->function = read_encoding(&in, body);
    } else if (*letters == 'P') {
      operands->personality = read_encoding(&in, body);
      reader_take(&in, cie_encoded_size(format, operands->personality.value));
    }
  }
  return !in.failed;
}

unsigned cie_absolute_address_size(struct elf_format format, struct str body) {
  struct cie_operands operands;
  return cie_read_operands(format, body, &operands) && !(operands.function.value & BASE_MASK)
             ? cie_encoded_size(format, operands.function.value)
             : 0;
}

// By opcode below DW_CFA_advance_loc, its operands: u for a LEB128 number, b for a block, a for an
// address, and a digit for so many bytes.
static const char *const operand_forms[DW_CFA_advance_loc] = {
    [DW_CFA_nop] = "",
    [DW_CFA_set_loc] = "a",
    [DW_CFA_advance_loc1] = "1",
    [DW_CFA_advance_loc2] = "2",
    [DW_CFA_advance_loc4] = "4",
    [DW_CFA_offset_extended] = "uu",
    [DW_CFA_restore_extended] = "u",
    [DW_CFA_undefined] = "u",
    [DW_CFA_same_value] = "u",
    [DW_CFA_register] = "uu",
    [DW_CFA_remember_state] = "",
    [DW_CFA_restore_state] = "",
    [DW_CFA_def_cfa] = "uu",
    [DW_CFA_def_cfa_register] = "u",
    [DW_CFA_def_cfa_offset] = "u",
    [DW_CFA_def_cfa_expression] = "b",
    [DW_CFA_expression] = "ub",
    [DW_CFA_offset_extended_sf] = "uu",
    [DW_CFA_def_cfa_sf] = "uu",
    [DW_CFA_def_cfa_offset_sf] = "u",
    [DW_CFA_val_offset] = "uu",
    [DW_CFA_val_offset_sf] = "uu",
    [DW_CFA_val_expression] = "ub",
    [DW_CFA_GNU_window_save] = "",
    [DW_CFA_GNU_args_size] = "u",
    [DW_CFA_GNU_negative_offset_extended] = "uu",
};

static void skip_instruction(struct reader *in, unsigned opcode, unsigned address_size) {
  enum { HIGH_BITS = 0xc0 };
  const char *forms = (opcode & HIGH_BITS) == DW_CFA_offset ? "u"
                      : opcode & HIGH_BITS                  ? ""
                                                            : operand_forms[opcode];
  in->failed |= !forms;
  for (; forms && *forms; forms++) {
    if (*forms == 'u')
      reader_uleb128(in);
    else
      reader_take(in, *forms == 'b'   ? reader_uleb128(in)
                      : *forms == 'a' ? address_size
                                      : (unsigned)(*forms - '0'));
  }
}

size_t cie_unpadded_size(struct elf_format format, struct str cie, struct str fde) {
  struct str body = fde.size ? fde : cie;
  struct cie_operands operands;
  if (!cie_read_operands(format, cie, &operands) || (!fde.size && !operands.size_offset))
    return body.size;
  unsigned address_size = cie_encoded_size(format, operands.function.value);
  struct reader in = reader_over(body.data, body.size, format.is_big_endian);
  reader_take(&in, fde.size ? 2 * address_size : operands.size_offset);
  if (operands.size_offset)
    reader_take(&in, reader_uleb128(&in));
  size_t size = body.size - reader_left(&in);
  while (reader_left(&in) && !in.failed) {
    unsigned opcode = (unsigned)reader_number(&in, 1);
    skip_instruction(&in, opcode, address_size);
    if (opcode != DW_CFA_nop)
      size = body.size - reader_left(&in);
  }
  return in.failed || !address_size ? body.size : size;
}
