// A PLT entry jumps through its slot, and leaves the end of the jump in t1. Until the function is
// bound the slot leads to the header, which turns that into the slot's offset for the loader.
#include "arch/loongarch64/internal.h"

enum { HEADER_SIZE = 32, ENTRY_SIZE = 16, JUMP_END = 12, SLOT_SIZE = 8 };
// The loader keeps its resolver in slot 0, and its handle for this image in slot 1.
enum { RESERVED_SLOTS = 2 };

struct plt_shape loongarch_plt_shape(const struct options *options UNUSED,
                                     feature_bits features UNUSED) {
  return (struct plt_shape){
      .header_size = HEADER_SIZE,
      .entry_size = ENTRY_SIZE,
      .ifunc_entry_size = ENTRY_SIZE,
      .reserved_slot_count = RESERVED_SLOTS,
      .alignment = ENTRY_SIZE,
      .ifuncs_need_bind_now = true,
  };
}

static void emit(struct placed_bytes *at, uint32_t opcode, uint32_t result, uint32_t base,
                 uint64_t operand) {
  emit_le32(at, code_with_12(opcode | code_registers(result, base), operand));
}

// Returns the distance to `addr`, whose low 12 bits are still to be added.
static uint64_t emit_approach(struct placed_bytes *at, uint32_t result, uint64_t addr) {
  uint64_t distance = addr - at->addr;
  emit_le32(at, code_with_20(CODE_PCADDU12I | result, nearest_page(distance) >> 12));
  return distance;
}

static void write_header(struct placed_bytes at, uint64_t slots_addr) {
  uint64_t distance = emit_approach(&at, T2, slots_addr);
  emit_le32(&at, CODE_SUB_D | code_registers(T1, T1) | T3 << 10);
  emit(&at, CODE_LD_D, T3, T2, distance);
  emit(&at, CODE_ADDI_D, T1, T1, -(uint64_t)(HEADER_SIZE + JUMP_END));
  emit(&at, CODE_ADDI_D, T0, T2, distance);
  emit_le32(&at, CODE_SRLI_D | code_registers(T1, T1) | log2_ceil(ENTRY_SIZE / SLOT_SIZE) << 10);
  emit(&at, CODE_LD_D, T0, T0, SLOT_SIZE);
  emit(&at, CODE_JIRL, ZERO, T3, 0);
}

static void write_entry(struct placed_bytes at, uint64_t slot_addr) {
  uint64_t distance = emit_approach(&at, T3, slot_addr);
  emit(&at, CODE_LD_D, T3, T3, distance);
  emit(&at, CODE_JIRL, T1, T3, 0);
  emit_le32(&at, CODE_NOP);
}

void loongarch_write_plt(const struct plt_job *job) {
  if (job->entry_count)
    write_header(job->plt, job->slots.addr);
  for (size_t i = 0; i < job->entry_count; i++) {
    struct placed_bytes slot = placed_at(job->slots, (RESERVED_SLOTS + i) * SLOT_SIZE);
    write_entry(placed_at(job->plt, HEADER_SIZE + i * ENTRY_SIZE), slot.addr);
    write_le64(slot.bytes, job->plt.addr);
  }
  for (size_t i = 0; i < job->ifunc_count; i++)
    write_entry(placed_at(job->ifunc_plt, i * ENTRY_SIZE), job->ifunc_slots_addr + i * SLOT_SIZE);
}
