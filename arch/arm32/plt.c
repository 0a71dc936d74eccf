// A PLT entry jumps through its slot, and leaves the slot's address in ip. Until the function is
// bound the slot leads to the header, which pushes lr and jumps likewise through the slot of the
// loader's resolver, with that address in lr. The code is ARM, unless the processor has none.
#include "arch/arm32/internal.h"

enum { ARM_ENTRY_SIZE = 16, ARM_HEADER_SIZE = 20, THUMB_ENTRY_SIZE = 28, SLOT_SIZE = 4 };
// The loader keeps its handle for this image in slot 1, and its resolver in slot 2.
enum { RESERVED_SLOTS = 3, RESOLVER_SLOT = 2 };

struct plt_shape arm32_plt_shape(const struct options *options UNUSED, feature_bits features) {
  bool is_thumb = features & LACKS_ARM;
  uint32_t entry_size = is_thumb ? THUMB_ENTRY_SIZE : ARM_ENTRY_SIZE;
  return (struct plt_shape){
      .header_size = is_thumb ? THUMB_ENTRY_SIZE : ARM_HEADER_SIZE,
      .entry_size = entry_size,
      .ifunc_entry_size = entry_size,
      .reserved_slot_count = RESERVED_SLOTS,
      .alignment = 4,
      .ifuncs_need_bind_now = true,
      .entry_offset = is_thumb ? THUMB_BIT : 0,
      .mapping_symbol = is_thumb ? "$t" : "$a",
  };
}

static void write_arm_jump(struct placed_bytes at, uint32_t number, uint64_t slot_addr) {
  if (number == REGISTER_LR)
    emit_word(&at, 0xe52de004); // push {lr}
  uint32_t distance = (uint32_t)(slot_addr - (at.addr + ARM_PC_BIAS));
  emit_word(&at, arm_add(number, REGISTER_PC, distance, 28));
  emit_word(&at, arm_add(number, number, distance, 20));
  emit_word(&at, arm_add(number, number, distance, 12));
  emit_word(&at, 0xe5b0f000 | number << 16 | (distance & 0xfff)); // ldr pc, [rN, #offset]!
}

static void write_thumb_jump(struct placed_bytes at, uint32_t number, uint64_t slot_addr) {
  emit_half(&at, number == REGISTER_LR ? 0xb500 : THUMB_NOP); // push {lr}
  arm32_emit_baseline_address(&at, slot_addr);
  emit_half(&at, 0x4680 | number % 8); // mov rN, r0
  emit_half(&at, 0x6800);              // ldr r0, [r0]
  emit_half(&at, 0x9001);              // str r0, [sp, #4]
  emit_half(&at, 0xbd01);              // pop {r0, pc}
}

void arm32_write_plt(const struct plt_job *job) {
  struct plt_shape shape = arm32_plt_shape(job->options, job->features);
  void (*write_jump)(struct placed_bytes, uint32_t, uint64_t) =
      job->features & LACKS_ARM ? write_thumb_jump : write_arm_jump;
  if (job->slots.bytes)
    arm_write32(job->slots.bytes, job->dynamic_addr);
  if (job->entry_count)
    write_jump(job->plt, REGISTER_LR, job->slots.addr + (uint64_t)RESOLVER_SLOT * SLOT_SIZE);
  for (size_t i = 0; job->slots.bytes && i < job->entry_count; i++) {
    struct placed_bytes slot = placed_at(job->slots, (RESERVED_SLOTS + i) * SLOT_SIZE);
    write_jump(placed_at(job->plt, shape.header_size + i * shape.entry_size), REGISTER_IP,
               slot.addr);
    arm_write32(slot.bytes, job->plt.addr + shape.entry_offset);
  }
  for (size_t i = 0; i < job->ifunc_count; i++)
    write_jump(placed_at(job->ifunc_plt, i * shape.entry_size), REGISTER_IP,
               job->ifunc_slots_addr + i * SLOT_SIZE);
}
