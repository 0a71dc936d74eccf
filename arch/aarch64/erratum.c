// Cortex-A53 erratum 843419: the last of these instructions may use a wrong address.
//
//   1. An ADRP to some register, in the last 8 bytes of a 4 KiB page.
//   2. A load or a store that does not write that register.
//   3. Optionally, an instruction that is not a branch.
//   4. A load or a store at an unsigned offset from that register.
//
// A branch in its place, to a copy of it and back, breaks the sequence. Doing so needlessly is
// harmless, so the tests below take in a little more than Arm's notice does.
#include "arch/aarch64/internal.h"

static bool is_load_or_store(uint32_t code) {
  return (code & 0x0a000000) == 0x08000000;
}

static bool has_unsigned_offset(uint32_t code) {
  return (code & 0x3b000000) == 0x39000000;
}

// LDR, LDRH or LDRB of one general register.
static bool loads_register(uint32_t code, uint32_t number) {
  return (code & 0x3fc00000) == 0x39400000 && code_result(code) == number;
}

// Relocation may turn B, BL and BLR into something else, so they do not count.
static bool is_sure_to_be_branch(uint32_t code) {
  return (code & 0xff000000) == 0x54000000 || // b.cond
         (code & 0x7c000000) == 0x34000000 || // cbz, cbnz, tbz, tbnz
         (code & 0xffbffc1f) == CODE_BR;      // br, ret
}

static uint32_t find(const uint8_t *bytes, uint64_t size) {
  enum { THIRD_AT = 8, FOURTH_AT = 12 };
  if (size < FOURTH_AT || !code_is_adrp(read_le32(bytes)))
    return 0;
  uint32_t page = code_result(read_le32(bytes)), second = read_le32(bytes + INSTRUCTION_SIZE);
  if (!is_load_or_store(second) || loads_register(second, page))
    return 0;
  for (uint32_t at = THIRD_AT; at <= FOURTH_AT && range_fits(at, INSTRUCTION_SIZE, size);
       at += INSTRUCTION_SIZE) {
    uint32_t code = read_le32(bytes + at);
    if (has_unsigned_offset(code) && code_base(code) == page)
      return at;
    if (is_sure_to_be_branch(code))
      break;
  }
  return 0;
}

static void move(uint8_t *bytes, uint64_t addr, uint8_t *veneer, uint64_t veneer_addr) {
  uint32_t code = read_le32(bytes);
  // A load that was relaxed away is harmless, and what took its place may depend on its address.
  if (!has_unsigned_offset(code))
    return;
  write_le32(veneer, code);
  write_le32(veneer + INSTRUCTION_SIZE, code_branch(veneer_addr, addr));
  write_le32(bytes, code_branch(addr, veneer_addr));
}

const struct erratum_abi aarch64_erratum_843419 = {
    .option = "--fix-cortex-a53-843419",
    .negation = "--no-fix-cortex-a53-843419",
    .page_size = ADRP_PAGE_SIZE,
    .window_size = 2 * INSTRUCTION_SIZE,
    .window_step = INSTRUCTION_SIZE,
    .find = find,
    .code_mark = "$x",
    .other_marks = {"$d"},
    .veneer_size = 2 * INSTRUCTION_SIZE,
    .veneer_alignment = INSTRUCTION_SIZE,
    .branch_type = AARCH64_JUMP26,
    .move = move,
};
