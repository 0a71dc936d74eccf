// Cortex-A8 erratum 657417: a 32-bit Thumb branch may go astray if
//
//   1. its halves lie in two 4 KiB pages,
//   2. it follows a 32-bit instruction that is not a branch, and
//   3. its destination is in the first of those pages.
//
// It is sent to a veneer in another page, which goes on. The third condition is known only after
// relocation, so some veneers stay unused.
#include "arch/arm32/internal.h"

enum { PAGE_SIZE = 4096, WIDE_SIZE = 4 };

static bool is_conditional(uint32_t code) {
  return !(code & (THUMB_LINKS | THUMB_STAYS));
}

// Where the condition would be "always", the encoding is that of other instructions.
static bool is_branch(uint32_t code) {
  return (code & 0xf8008000) == 0xf0008000 && !(is_conditional(code) && bits_of(code, 25, 23) == 7);
}

// Relocation may turn a branch into no-ops, but those are narrow.
static uint32_t find(const uint8_t *bytes, uint64_t size) {
  bool is_hazard = size >= (uint64_t)2 * WIDE_SIZE && thumb_is_wide(arm_read16(bytes)) &&
                   !is_branch(thumb_read(bytes)) && is_branch(thumb_read(bytes + WIDE_SIZE));
  return is_hazard ? WIDE_SIZE : 0;
}

// A halfword that cannot begin a wide instruction must end one of either size. Those after it pair
// up, the instruction before the branch among them.
static bool confirm(const uint8_t *code, uint64_t offset) {
  if (offset < WIDE_SIZE)
    return false;
  uint64_t start = offset - WIDE_SIZE;
  while (start >= 2 && thumb_is_wide(arm_read16(code + start - 2)))
    start -= 2;
  return (offset - start) % WIDE_SIZE == 0;
}

static bool is_blx(uint32_t code) {
  return (code & (THUMB_LINKS | THUMB_STAYS)) == THUMB_LINKS;
}

static uint64_t destination_of(uint32_t code, uint64_t addr) {
  int64_t offset = is_conditional(code) ? thumb_branch19_offset(code) : thumb_branch24_offset(code);
  return align_down(addr + THUMB_PC_BIAS, is_blx(code) ? 4 : 2) + (uint64_t)offset;
}

static bool is_harmful(const uint8_t *bytes, uint64_t addr) {
  uint32_t code = thumb_read(bytes);
  return is_branch(code) && destination_of(code, addr) / PAGE_SIZE == addr / PAGE_SIZE;
}

// A B.W, or a BL if `links` is THUMB_LINKS.
static void emit_branch(struct placed_bytes *at, uint32_t links, uint64_t destination) {
  thumb_write(at->bytes,
              thumb_with_branch24(0xf0009000 | links, destination - (at->addr + THUMB_PC_BIAS)));
  *at = placed_at(*at, WIDE_SIZE);
}

// A conditional branch reaches only 1 MiB, so its veneer tests the condition instead.
static void move(uint8_t *bytes, uint64_t addr, uint8_t *veneer, uint64_t veneer_addr) {
  uint32_t code = thumb_read(bytes);
  struct placed_bytes at = {veneer, veneer_addr};
  if (is_conditional(code)) {
    emit_half(&at, 0xd001 | bits_of(code, 25, 22) << 8); // b<condition> over the next
    emit_branch(&at, 0, addr + WIDE_SIZE);
  }
  if (is_blx(code))
    arm32_write_thumb2_thunk(veneer, veneer_addr, destination_of(code, addr));
  else
    emit_branch(&at, 0, destination_of(code, addr));
  emit_branch(&(struct placed_bytes){bytes, addr}, code & THUMB_LINKS, veneer_addr);
}

const struct erratum_abi arm32_erratum_657417 = {
    .option = "--fix-cortex-a8",
    .negation = "--no-fix-cortex-a8",
    .default_features = MAY_BE_CORTEX_A8,
    .page_size = PAGE_SIZE,
    .window_size = WIDE_SIZE + 2,
    .window_step = WIDE_SIZE + 2,
    .find = find,
    .mapping_symbol = "$t",
    .other_marks = {"$d", "$a"},
    .confirm = confirm,
    .is_harmful = is_harmful,
    .veneer_size = 16,
    .needs_other_page = true,
    .branch_type = ARM32_THM_JUMP24,
    .move = move,
};
