// A PLT entry jumps through its slot, and leaves its own end in t1. Until the function is bound the
// slot leads to the header, which turns that into the slot's offset for the loader's resolver.
// Under Zicfilp both are reached by indirect jumps, and so begin with a landing pad.
#include "arch/riscv/internal.h"
#include "options/options.h"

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

// What differs among outputs.
struct variant {
  unsigned word_size;
  bool has_pads;
  uint32_t jump_register; // The psABI's t3, or t2 on the E base, which has no t3.
};

static void write_header(struct placed_bytes at, uint32_t size, struct variant variant,
                         uint64_t slots_addr) {
  uint32_t load = code_load_word(variant.word_size), jump = variant.jump_register;
  uint64_t first_jump_end = size + (3U + variant.has_pads) * INSTRUCTION_SIZE;
  at = open_block(at, size, variant.has_pads);
  // The subtraction takes the header's address from the register of the jump. If that is t2, two
  // pairs of instructions change places, so that each reads t2 before the other writes it.
  bool is_embedded = jump == T2;
  uint64_t distance = slots_addr - (at.addr + is_embedded * INSTRUCTION_SIZE);
  uint32_t code[8];
  code[is_embedded] = code_with_upper(CODE_AUIPC | code_registers(T2, 0), distance);
  code[!is_embedded] = CODE_SUB | code_registers(T1, T1) | jump << 20;
  code[is_embedded ? 4 : 2] = i_format(load, jump, T2, distance);
  code[3] = i_format(CODE_ADDI, T1, T1, -first_jump_end);
  code[is_embedded ? 2 : 4] = i_format(CODE_ADDI, T0, T2, distance);
  code[5] = i_format(CODE_SRLI, T1, T1, log2_ceil(ENTRY_SIZE / variant.word_size));
  code[6] = i_format(load, T0, T0, variant.word_size);
  code[7] = i_format(CODE_JALR, ZERO, jump, 0);
  memcpy(at.bytes, code, sizeof code);
}

static void write_entry(struct placed_bytes at, struct variant variant, uint64_t slot_addr) {
  at = open_block(at, ENTRY_SIZE, variant.has_pads);
  uint64_t distance = slot_addr - at.addr;
  uint32_t jump = variant.jump_register;
  const uint32_t code[] = {
      code_with_upper(CODE_AUIPC | code_registers(jump, 0), distance),
      i_format(code_load_word(variant.word_size), jump, jump, distance),
      i_format(CODE_JALR, T1, jump, 0),
  };
  memcpy(at.bytes, code, sizeof code);
}

void riscv_write_plt(const struct plt_job *job, unsigned word_size) {
  uint32_t header_size = riscv_plt_shape(job->options, job->features).header_size;
  struct variant variant = {word_size, job->features & FEATURE_LANDING_PADS,
                            job->flags & EF_RISCV_RVE ? T2 : T3};
  // GNU ld marks the resolver's slot.
  if (job->slots.bytes && job->options->policy.makes_gnu_image)
    memset(job->slots.bytes, 0xff, word_size);
  if (job->entry_count)
    write_header(job->plt, header_size, variant, job->slots.addr);
  for (size_t i = 0; i < job->entry_count; i++) {
    struct placed_bytes slot = placed_at(job->slots, (RESERVED_SLOTS + i) * word_size);
    write_entry(placed_at(job->plt, header_size + i * ENTRY_SIZE), variant, slot.addr);
    elf_write_word((struct elf_format){.is_64_bit = word_size == 8}, slot.bytes, job->plt.addr);
  }
  for (size_t i = 0; i < job->ifunc_count; i++)
    write_entry(placed_at(job->ifunc_plt, i * ENTRY_SIZE), variant,
                job->ifunc_slots_addr + i * word_size);
}
