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
  bool is_hazard = size >= (uint64_t)2 * WIDE_SIZE && thumb_is_wide(read_le16(bytes)) &&
                   !is_branch(thumb_read(bytes)) && is_branch(thumb_read(bytes + WIDE_SIZE));
  return is_hazard ? WIDE_SIZE : 0;
}

// A halfword that cannot begin a wide instruction must end one of either size. Those after it pair
// up, the instruction before the branch among them.
static bool confirm(const uint8_t *code, uint64_t offset) {
  if (offset < WIDE_SIZE)
    return false;
  uint64_t start = offset - WIDE_SIZE;
  while (start >= 2 && thumb_is_wide(read_le16(code + start - 2)))
    start -= 2;
  return (offset - start) % WIDE_SIZE == 0;
}

static void move(uint8_t *bytes, uint64_t addr, uint8_t *veneer, uint64_t veneer_addr) {
  uint32_t code = thumb_read(bytes);
  bool is_blx = (code & (THUMB_LINKS | THUMB_STAYS)) == THUMB_LINKS;
  int64_t offset = is_conditional(code) ? thumb_branch19_offset(code) : thumb_branch24_offset(code);
  uint64_t pc = addr + THUMB_PC_BIAS,
           destination = align_down(pc, is_blx ? 4 : 2) + (uint64_t)offset;
  if (!is_branch(code) || destination / PAGE_SIZE != addr / PAGE_SIZE)
    return;
  if (is_blx)
    arm32_write_thumb2_thunk(veneer, veneer_addr, destination);
  else // b.w
    thumb_write(veneer,
                thumb_with_branch24(0xf0009000, destination - (veneer_addr + THUMB_PC_BIAS)));
  thumb_write(bytes, is_conditional(code)
                         ? thumb_with_branch19(code, veneer_addr - pc)
                         : thumb_with_branch24(code | THUMB_STAYS, veneer_addr - pc));
}

const struct erratum_abi arm32_erratum_657417 = {
    .option = "--fix-cortex-a8",
    .negation = "--no-fix-cortex-a8",
    .page_size = PAGE_SIZE,
    .window_size = WIDE_SIZE + 2,
    .window_step = WIDE_SIZE + 2,
    .find = find,
    .code_mark = "$t",
    .other_marks = {"$d", "$a"},
    .confirm = confirm,
    .veneer_size = 16,
    .veneer_alignment = WIDE_SIZE,
    .needs_other_page = true,
    .branch_type = ARM32_THM_JUMP19,
    .move = move,
};
