// A PLT entry jumps through its slot, and leaves its own end in t1. Until the function is bound the
// slot leads to the header, which turns that into the slot's offset for the loader's resolver.
// Under Zicfilp both are reached by indirect jumps, and so begin with a landing pad.
#include "arch/riscv/internal.h"

enum { PLAIN_HEADER_SIZE = 32, GUARDED_HEADER_SIZE = 48, ENTRY_SIZE = 16 };
// The loader keeps its resolver in slot 0, and its handle for this image in slot 1.
enum { RESERVED_SLOTS = 2 };

struct plt_shape riscv_plt_shape(const struct options *options UNUSED, feature_bits features) {
  return (struct plt_shape){
      .header_size = features & FEATURE_LANDING_PADS ? GUARDED_HEADER_SIZE : PLAIN_HEADER_SIZE,
      .entry_size = ENTRY_SIZE,
      .ifunc_entry_size = ENTRY_SIZE,
      .reserved_slot_count = RESERVED_SLOTS,
      .alignment = ENTRY_SIZE,
  };
}

static uint32_t i_format(uint32_t opcode, uint32_t result, uint32_t base, uint64_t value) {
  return code_with_low_i(opcode | code_registers(result, base), value);
}

// Fills a block with no-ops, after a landing pad if it needs one. Returns where its code goes.
static struct placed_bytes open_block(struct placed_bytes at, uint32_t size, bool has_pad) {
  for (uint32_t offset = 0; offset < size; offset += INSTRUCTION_SIZE)
    write_le32(at.bytes + offset, has_pad && !offset ? CODE_LPAD : CODE_NOP);
  return placed_at(at, has_pad ? INSTRUCTION_SIZE : 0);
}

static void write_header(struct placed_bytes at, uint32_t size, bool has_pad, uint64_t slots_addr,
                         unsigned word_size) {
  uint64_t first_jump_end = size + (3U + has_pad) * INSTRUCTION_SIZE;
  at = open_block(at, size, has_pad);
  uint64_t distance = slots_addr - at.addr;
  const uint32_t code[] = {
      code_with_upper(CODE_AUIPC | code_registers(T2, 0), distance),
      CODE_SUB | code_registers(T1, T1) | T3 << 20, // t3 is still the header's address.
      i_format(code_load_word(word_size), T3, T2, distance),
      i_format(CODE_ADDI, T1, T1, -first_jump_end),
      i_format(CODE_ADDI, T0, T2, distance),
      i_format(CODE_SRLI, T1, T1, log2_ceil(ENTRY_SIZE / word_size)),
      i_format(code_load_word(word_size), T0, T0, word_size),
      i_format(CODE_JALR, ZERO, T3, 0),
  };
  memcpy(at.bytes, code, sizeof code);
}

static void write_entry(struct placed_bytes at, bool has_pad, uint64_t slot_addr,
                        unsigned word_size) {
  at = open_block(at, ENTRY_SIZE, has_pad);
  uint64_t distance = slot_addr - at.addr;
  const uint32_t code[] = {
      code_with_upper(CODE_AUIPC | code_registers(T3, 0), distance),
      i_format(code_load_word(word_size), T3, T3, distance),
      i_format(CODE_JALR, T1, T3, 0),
  };
  memcpy(at.bytes, code, sizeof code);
}

void riscv_write_plt(const struct plt_job *job, unsigned word_size) {
  uint32_t header_size = riscv_plt_shape(job->options, job->features).header_size;
  bool has_pads = job->features & FEATURE_LANDING_PADS;
  if (job->entry_count)
    write_header(job->plt, header_size, has_pads, job->slots.addr, word_size);
  for (size_t i = 0; i < job->entry_count; i++) {
    struct placed_bytes slot = placed_at(job->slots, (RESERVED_SLOTS + i) * word_size);
    write_entry(placed_at(job->plt, header_size + i * ENTRY_SIZE), has_pads, slot.addr, word_size);
    elf_write_word((struct elf_format){.is_64_bit = word_size == 8}, slot.bytes, job->plt.addr);
  }
  for (size_t i = 0; i < job->ifunc_count; i++)
    write_entry(placed_at(job->ifunc_plt, i * ENTRY_SIZE), has_pads,
                job->ifunc_slots_addr + i * word_size, word_size);
}
