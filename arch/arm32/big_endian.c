// Big-endian ARM. Every file of this folder that reads or writes code is compiled here a second
// time, under other names, so that neither target tests the byte order as it runs.
#define IS_BIG_ENDIAN 1

#define arm32_choose_types armeb_choose_types
#define arm32_descriptor_bias armeb_descriptor_bias
#define arm32_emit_baseline_address armeb_emit_baseline_address
#define arm32_erratum_657417 armeb_erratum_657417
#define arm32_gateways armeb_gateways
#define arm32_plt_shape armeb_plt_shape
#define arm32_refine armeb_refine
#define arm32_refine_descriptor armeb_refine_descriptor
#define arm32_rewrite armeb_rewrite
#define arm32_rewrite_descriptor armeb_rewrite_descriptor
#define arm32_target armeb_target
#define arm32_thunks armeb_thunks
#define arm32_write_plt armeb_write_plt
#define arm32_write_thumb2_thunk armeb_write_thumb2_thunk

#include "arch/arm32/fields.h"
#include "arch/arm32/internal.h"

// Those files must use arm_read32(), arm_write32(), emit_word() and the like instead.
#pragma GCC poison read_le16 read_le32 write_le16 write_le32 emit_le32

// NOLINTBEGIN(bugprone-suspicious-include)
#include "arch/arm32/erratum.c"
#include "arch/arm32/gateway.c"
#include "arch/arm32/plt.c"
#include "arch/arm32/refine.c"
#include "arch/arm32/target.c"
#include "arch/arm32/thunk.c"
#include "arch/arm32/tls.c"
// NOLINTEND(bugprone-suspicious-include)

// AAELF32's mapping symbols may have a suffix after a dot. A wide Thumb instruction is two
// halfwords.
static unsigned unit_size(const char *name) {
  if (name[0] != '$' || !name[1] || (name[2] && name[2] != '.'))
    return 0;
  return name[1] == 'a' ? 4 : name[1] == 't' ? 2 : name[1] == 'd';
}

const struct code_order_abi arm32_be8 = {"--be8", unit_size};
