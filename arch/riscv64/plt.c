// A PLT entry jumps through its slot, and leaves its own end in t1. Until the function is bound the
// slot leads to the header, which turns that into the slot's offset for the loader's resolver.
#include "arch/riscv64/internal.h"

enum { HEADER_SIZE = 32, ENTRY_SIZE = 16, SLOT_SIZE = 8 };
// The loader keeps its resolver in the first, and its handle for this image in the second.
enum { RESERVED_SLOTS = 2 };

struct plt_shape riscv_plt_shape(const struct options *options, feature_bits features) {
  (void)options, (void)features;
  return (struct plt_shape){
      .header_size = HEADER_SIZE,
      .entry_size = ENTRY_SIZE,
      .ifunc_entry_size = ENTRY_SIZE,
      .reserved_slot_count = RESERVED_SLOTS,
      .alignment = ENTRY_SIZE,
  };
}

static uint32_t i_format(uint32_t opcode, uint32_t result, uint32_t base, uint64_t value) {
  return code_with_low_i(opcode | code_registers(result, base), value);
}

static void write_header(struct placed_bytes at, uint64_t slots_addr) {
  enum { JUMP_END = 3 * INSTRUCTION_SIZE };
  uint64_t distance = slots_addr - at.addr;
  const uint32_t code[HEADER_SIZE / INSTRUCTION_SIZE] = {
      code_with_upper(CODE_AUIPC | code_registers(T2, 0), distance),
      CODE_SUB | code_registers(T1, T1) | T3 << 20, // t3 is still the header's address.
      i_format(CODE_LD, T3, T2, distance),
      i_format(CODE_ADDI, T1, T1, -(HEADER_SIZE + JUMP_END)),
      i_format(CODE_ADDI, T0, T2, distance),
      i_format(CODE_SRLI, T1, T1, log2_ceil(ENTRY_SIZE / SLOT_SIZE)),
      i_format(CODE_LD, T0, T0, SLOT_SIZE),
      i_format(CODE_JALR, ZERO, T3, 0),
  };
  memcpy(at.bytes, code, sizeof code);
}

static void write_entry(struct placed_bytes at, uint64_t slot_addr) {
  uint64_t distance = slot_addr - at.addr;
  const uint32_t code[ENTRY_SIZE / INSTRUCTION_SIZE] = {
      code_with_upper(CODE_AUIPC | code_registers(T3, 0), distance),
      i_format(CODE_LD, T3, T3, distance),
      i_format(CODE_JALR, T1, T3, 0),
      CODE_NOP,
  };
  memcpy(at.bytes, code, sizeof code);
}

void riscv_write_plt(const struct plt_job *job) {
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
