// Two errata of the Cortex-A53. For each, a branch in the place of one instruction, to a copy of it
// and back, breaks the dangerous sequence. Doing so needlessly is harmless, so the tests below take
// in a little more than Arm's notices do.
#include "arch/aarch64/internal.h"
#include "base/str.h"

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

// Erratum 843419: the last of these instructions may use a wrong address.
//
//   1. An ADRP to some register, in the last 8 bytes of a 4 KiB page.
//   2. A load or a store that does not write that register.
//   3. Optionally, an instruction that is not a branch.
//   4. A load or a store at an unsigned offset from that register.
static uint32_t find_late_access(const uint8_t *bytes, uint64_t size) {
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
  write_le32(veneer, read_le32(bytes));
  write_le32(veneer + INSTRUCTION_SIZE, code_branch(veneer_addr, addr));
  write_le32(bytes, code_branch(addr, veneer_addr));
}

// A load that was relaxed away is harmless, and what took its place may depend on its address.
static bool is_still_access(const uint8_t *bytes, uint64_t addr UNUSED) {
  return has_unsigned_offset(read_le32(bytes));
}

static bool is_pair(uint32_t code) {
  return (code & 0x3a000000) == 0x28000000 || (code & 0x3f200000) == 0x08200000; // Or exclusive.
}

// For a load or a store of general registers, or a pair of any.
static bool is_load(uint32_t code) {
  if ((code & 0x3b000000) == 0x18000000) // A literal.
    return true;
  return (code & 0x38000000) == 0x38000000 ? bits_of(code, 23, 22) != 0 : bits_of(code, 22, 22);
}

// The atomics of Armv8.1, which this processor lacks, are no loads or stores to GNU ld.
static bool is_gnu_access(uint32_t code) {
  return is_load_or_store(code) && (code & 0x3b200c00) != 0x38200000;
}

// GNU ld heeds neither what the second instruction writes nor a branch, but knows that the load of
// a pair is harmless there.
static uint32_t gnu_find_late_access(const uint8_t *bytes, uint64_t size) {
  enum { THIRD_AT = 8, FOURTH_AT = 12 };
  if (size < FOURTH_AT || !code_is_adrp(read_le32(bytes)))
    return 0;
  uint32_t page = code_result(read_le32(bytes)), second = read_le32(bytes + INSTRUCTION_SIZE);
  if (!is_gnu_access(second) || (is_pair(second) && is_load(second)))
    return 0;
  for (uint32_t at = THIRD_AT; at <= FOURTH_AT && range_fits(at, INSTRUCTION_SIZE, size);
       at += INSTRUCTION_SIZE)
    if (has_unsigned_offset(read_le32(bytes + at)) && code_base(read_le32(bytes + at)) == page)
      return at;
  return 0;
}

// An ADR serves as well if the page is within 1 MiB. The ADRP is two instructions back, or three if
// the access that follows it is two back.
static bool replace_adrp(uint8_t *bytes, uint64_t addr) {
  uint32_t distance = is_load_or_store(read_le32(bytes - 8)) ? 12 : 8;
  uint32_t code = read_le32(bytes - distance);
  uint64_t pages = (uint64_t)sign_extend(bits_of(code, 23, 5) << 2 | bits_of(code, 30, 29), 21);
  uint64_t offset = pages * ADRP_PAGE_SIZE - (addr - distance) % ADRP_PAGE_SIZE;
  if (!code_is_adrp(code) || !fits_signed(offset, 21))
    return false;
  write_le32(bytes - distance, code_with_adr_offset(CODE_ADR | code_result(code), offset));
  return true;
}

static const char *name_late_access(struct arena *arena, uint32_t number UNUSED,
                                    uint32_t file_serial, uint32_t section_serial,
                                    uint64_t offset) {
  return text_format(arena, "e843419@%04x_%08x_%llx", file_serial, section_serial,
                     (unsigned long long)offset);
}

const struct erratum_abi aarch64_erratum_843419 = {
    .option = "--fix-cortex-a53-843419",
    .negation = "--no-fix-cortex-a53-843419",
    .page_size = ADRP_PAGE_SIZE,
    .window_size = 2 * INSTRUCTION_SIZE,
    .window_step = INSTRUCTION_SIZE,
    .find = find_late_access,
    .mapping_symbol = "$x",
    .other_marks = {"$d"},
    .veneer_size = 2 * INSTRUCTION_SIZE,
    .branch_type = AARCH64_JUMP26,
    .is_harmful = is_still_access,
    .move = move,
    .gnu =
        &(const struct gnu_erratum_abi){gnu_find_late_access, replace_adrp, true, name_late_access},
};

// MADD, MSUB or one of their long forms, with a 64-bit result. One that adds XZR only multiplies.
static bool is_multiply_accumulate(uint32_t code) {
  enum { PLAIN = 0, SIGNED_LONG = 1, UNSIGNED_LONG = 5, XZR = 31 };
  uint64_t form = bits_of(code, 23, 21);
  return code >> 24 == 0x9b && bits_of(code, 14, 10) != XZR &&
         (form == PLAIN || form == SIGNED_LONG || form == UNSIGNED_LONG);
}

static bool is_indirect_call(uint32_t code) {
  return (code & 0xfffffc1f) == 0xd63f0000; // blr
}

// Erratum 835769: a multiply-accumulate may give a wrong result right after a memory access. The
// call of a TLS descriptor may yet be relaxed into a load.
static uint32_t find_accumulation(const uint8_t *bytes, uint64_t size) {
  bool is_hazard = range_fits(INSTRUCTION_SIZE, INSTRUCTION_SIZE, size) &&
                   is_multiply_accumulate(read_le32(bytes + INSTRUCTION_SIZE)) &&
                   (is_load_or_store(read_le32(bytes)) || is_indirect_call(read_le32(bytes)));
  return is_hazard ? INSTRUCTION_SIZE : 0;
}

static bool follows_access(const uint8_t *bytes, uint64_t addr UNUSED) {
  return is_load_or_store(read_le32(bytes - INSTRUCTION_SIZE));
}

static bool reads_register(uint32_t accumulation, uint32_t number) {
  return code_base(accumulation) == number || bits_of(accumulation, 20, 16) == number ||
         bits_of(accumulation, 14, 10) == number;
}

// GNU ld knows that there is no hazard if the accumulation must wait for what was loaded.
static uint32_t gnu_find_accumulation(const uint8_t *bytes, uint64_t size) {
  enum { VECTOR_BIT = 1 << 26 };
  if (!find_accumulation(bytes, size) || !is_gnu_access(read_le32(bytes)))
    return 0;
  uint32_t access = read_le32(bytes), accumulation = read_le32(bytes + INSTRUCTION_SIZE);
  bool waits = !(access & VECTOR_BIT) && is_load(access) &&
               (reads_register(accumulation, code_result(access)) ||
                (is_pair(access) && reads_register(accumulation, bits_of(access, 14, 10))));
  return waits ? 0 : INSTRUCTION_SIZE;
}

static const char *name_accumulation(struct arena *arena, uint32_t number,
                                     uint32_t file_serial UNUSED, uint32_t section_serial UNUSED,
                                     uint64_t offset UNUSED) {
  return text_format(arena, "__erratum_835769_veneer_%u", number);
}

const struct erratum_abi aarch64_erratum_835769 = {
    .option = "--fix-cortex-a53-835769",
    .negation = "--no-fix-cortex-a53-835769",
    .page_size = ADRP_PAGE_SIZE,
    .window_size = ADRP_PAGE_SIZE,
    .window_step = INSTRUCTION_SIZE,
    .find = find_accumulation,
    .mapping_symbol = "$x",
    .other_marks = {"$d"},
    .veneer_size = 2 * INSTRUCTION_SIZE,
    .branch_type = AARCH64_JUMP26,
    .is_harmful = follows_access,
    .move = move,
    .gnu = &(const struct gnu_erratum_abi){gnu_find_accumulation, .name = name_accumulation},
};
