// The secure gateways of Armv8-M. See model/gateways.h.
#include "arch/arm32/internal.h"

#define THUMB_SG 0xe97fe97fU
#define THUMB_B_W 0xf0009000U

enum { INSTRUCTION_SIZE = 4, BRANCH_BITS = 25 };

static bool admits(const uint8_t *code, uint64_t size) {
  return size >= INSTRUCTION_SIZE && thumb_read(code) == THUMB_SG;
}

// Neither half of a B.W can equal a half of SG, so the veneers hold no unintended gateway.
static bool write_veneer(uint8_t *bytes, uint64_t addr, uint64_t body_addr) {
  uint64_t offset = (body_addr & ~(uint64_t)THUMB_BIT) - (addr + INSTRUCTION_SIZE + THUMB_PC_BIAS);
  thumb_write(bytes, THUMB_SG);
  thumb_write(bytes + INSTRUCTION_SIZE, thumb_with_branch24(THUMB_B_W, offset));
  return sign_extend(offset, BRANCH_BITS) == (int32_t)offset;
}

const struct gateway_abi arm32_gateways = {
    .body_prefix = "__acle_se_",
    .veneer_size = 2 * INSTRUCTION_SIZE,
    .alignment = 32,
    .mapping_symbol = "$t",
    .lacking_features = LACKS_SG,
    .requirement = "compile it for Armv8-M or later",
    .admits = admits,
    .write = write_veneer,
};
