// A thunk carries a branch beyond its range, or into the other instruction set. Each is in the
// instruction set of its callers, reaches every address, works at any load address and holds no
// data, which execute-only memory could not read. The ABI lets it change ip and the flags.
//
// The exception is GNU ld's image for the M profile, whose thunks hold their destination's address.
#include "arch/arm32/internal.h"
#include "options/parse.h"

enum {
  KIND_ARM,
  KIND_THUMB2,
  KIND_THUMB_BY_ARM,
  KIND_BASELINE,
  KIND_ARM_DESCRIPTOR,
  KIND_THUMB_DESCRIPTOR,
  KIND_GNU_MAINLINE,
  KIND_GNU_PURE_CODE,
  KIND_GNU_BASELINE,
  KIND_GNU_RELATIVE,
};

static bool write_arm(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  struct placed_bytes at = {bytes, addr};
  uint32_t distance = (uint32_t)(destination - (addr + ARM_PC_BIAS));
  for (unsigned shift = 0; shift < 32; shift += 8)
    emit_word(&at, arm_add(REGISTER_IP, shift ? REGISTER_IP : REGISTER_PC, distance, shift));
  // Armv4 has neither Thumb nor BX.
  emit_word(&at, destination & THUMB_BIT ? 0xe12fff1c : 0xe1a0f00c); // bx ip; mov pc, ip
  return true;
}

bool arm32_write_thumb2_thunk(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  enum { ADD_AT = 8 };
  uint64_t distance = destination - (addr + ADD_AT + THUMB_PC_BIAS);
  thumb_write(bytes, thumb_with_immediate16(0xf2400c00, distance));           // movw ip
  thumb_write(bytes + 4, thumb_with_immediate16(0xf2c00c00, distance >> 16)); // movt ip
  thumb_write(bytes + ADD_AT, 0x44fc4760);                                    // add ip, pc; bx ip
  return true;
}

static bool write_thumb_by_arm(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  thumb_write(bytes, 0x4778U << 16 | THUMB_NOP); // bx pc
  return write_arm(bytes + 4, addr + 4, destination);
}

void arm32_emit_baseline_address(struct placed_bytes *at, uint64_t addr) {
  enum { ADD_AT = 16 };
  uint64_t distance = addr - (at->addr + ADD_AT + THUMB_PC_BIAS);
  emit_half(at, 0xb403);                             // push {r0, r1}
  emit_half(at, 0x2000 | bits_of(distance, 31, 24)); // movs r0, #byte
  for (unsigned shift = 24; shift > 0; shift -= 8) {
    emit_half(at, 0x0200);                                           // lsls r0, #8
    emit_half(at, 0x3000 | bits_of(distance, shift - 1, shift - 8)); // adds r0, #byte
  }
  emit_half(at, 0x4478); // add r0, pc
}

// Armv6-M can hardly compute in ip, but the ABI lets its thunks use two words of stack.
static bool write_baseline(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  struct placed_bytes at = {bytes, addr};
  arm32_emit_baseline_address(&at, destination);
  emit_half(&at, 0x9001); // str r0, [sp, #4]
  emit_half(&at, 0xbd01); // pop {r0, pc}
  return true;
}

// A descriptor is at the return address plus r0, and has its function in the second word.
static bool write_arm_descriptor(uint8_t *bytes, uint64_t addr, uint64_t variable UNUSED) {
  struct placed_bytes at = {bytes, addr};
  emit_word(&at, 0xe08e0000); // add r0, lr, r0
  emit_word(&at, 0xe5901004); // ldr r1, [r0, #4]
  emit_word(&at, 0xe12fff11); // bx r1
  return true;
}

static bool write_thumb_descriptor(uint8_t *bytes, uint64_t addr, uint64_t variable UNUSED) {
  struct placed_bytes at = {bytes, addr};
  emit_half(&at, 0x4470); // add r0, lr
  emit_half(&at, 0x6841); // ldr r1, [r0, #4]
  emit_half(&at, 0x4708); // bx r1
  return true;
}

static bool write_gnu_mainline(uint8_t *bytes, uint64_t addr UNUSED, uint64_t destination) {
  thumb_write(bytes, 0xf85ff000); // ldr.w pc, [pc]
  arm_write32(bytes + 4, destination);
  return true;
}

static bool write_gnu_pure_code(uint8_t *bytes, uint64_t addr UNUSED, uint64_t destination) {
  thumb_write(bytes, thumb_with_immediate16(0xf2400c00, destination));           // movw ip
  thumb_write(bytes + 4, thumb_with_immediate16(0xf2c00c00, destination >> 16)); // movt ip
  arm_write16(bytes + 8, 0x4760);                                                // bx ip
  return true;
}

static bool write_gnu_baseline(uint8_t *bytes, uint64_t addr UNUSED, uint64_t destination) {
  thumb_write(bytes, 0xb4014802);     // push {r0}; ldr r0, [pc, #8]
  thumb_write(bytes + 4, 0x4684bc01); // mov ip, r0; pop {r0}
  thumb_write(bytes + 8, 0x4760bf00); // bx ip; nop
  arm_write32(bytes + 12, destination);
  return true;
}

static bool write_gnu_relative(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  enum { MOV_AT = 4 };
  thumb_write(bytes, 0xb4014802);          // push {r0}; ldr r0, [pc, #8]
  thumb_write(bytes + MOV_AT, 0x46fc4484); // mov ip, pc; add ip, r0
  thumb_write(bytes + 8, 0xbc014760);      // pop {r0}; bx ip
  arm_write32(bytes + 12, destination - (addr + MOV_AT + THUMB_PC_BIAS));
  return true;
}

// Where GNU ld would put data among execute-only code, that code gets a thunk that works.
static uint32_t thumb_kind(const struct branch *branch) {
  feature_bits features = branch->features;
  const struct options *options = branch->options;
  if (options->policy.makes_gnu_image && (features & LACKS_ARM) && !options->layout.execute_only) {
    bool is_relative = options_target_flag(options, "--pic-veneer", NULL);
    if (!(branch->section_flags & arm32_target.sections.pure_code_flag))
      return is_relative               ? KIND_GNU_RELATIVE
             : features & LACKS_THUMB2 ? KIND_GNU_BASELINE
                                       : KIND_GNU_MAINLINE;
    if (!is_relative && !(features & LACKS_MOVW))
      return KIND_GNU_PURE_CODE;
  }
  return !(features & LACKS_MOVW) ? KIND_THUMB2
         : features & LACKS_ARM   ? KIND_BASELINE
                                  : KIND_THUMB_BY_ARM;
}

static bool route(const struct branch *branch, struct detour *detour) {
  const struct elf_reloc *reloc = branch->reloc;
  bool is_call = reloc->type == ARM32_CALL || reloc->type == ARM32_THM_CALL;
  bool is_thumb = reloc->type == ARM32_THM_CALL || reloc->type == ARM32_THM_JUMP24 ||
                  reloc->type == ARM32_THM_JUMP19 || reloc->type == ARM32_THM_TLS_CALL;
  int64_t bias = is_thumb ? THUMB_PC_BIAS : ARM_PC_BIAS;
  *detour = (struct detour){.branch_addend = -bias};
  uint64_t distance = branch->subject + (uint64_t)reloc->addend - branch->addr;
  bool is_in_range = branch->is_in_range;
  if (is_thumb && (branch->features & LACKS_LONG_THUMB_BL)) {
    // The margin is for BLX, which rounds the place down.
    detour->reach = (struct reloc_range)RANGE_WITHIN((1 << 22) - 4);
    is_in_range = reloc_range_holds(detour->reach, (uint64_t)sign_extend(distance, 32));
  } else if (reloc->type == ARM32_THM_CALL) {
    is_in_range &= fits_signed((uint64_t)sign_extend(distance + (branch->addr & 2), 32), 25);
  }
  if (branch->action == (enum reloc_action)ACTION_DESCRIPTOR_CALL) {
    detour->kind = is_thumb ? KIND_THUMB_DESCRIPTOR : KIND_ARM_DESCRIPTOR;
    return true;
  }

  uint64_t destination = branch->subject + (uint64_t)(reloc->addend + bias);
  bool tells_its_set = branch->action == ACTION_PLT || is_function_type(branch->symbol_type);
  bool must_stay = is_thumb && (branch->features & LACKS_ARM);
  if (must_stay && branch->is_in_section && tells_its_set && !(branch->subject & THUMB_BIT)) {
    detour->refusal = "leads to ARM code, which the M profile cannot run; compile that function "
                      "with -mthumb for this processor, or mark it with .thumb_func";
    return true;
  }
  bool to_thumb =
      must_stay || (destination & THUMB_BIT) ||
      (!tells_its_set && assembled_for_thumb(reloc->type, branch->bytes + reloc->offset));
  detour->kind = is_thumb ? thumb_kind(branch) : KIND_ARM;
  detour->addend = (int64_t)((destination | to_thumb) - branch->subject);
  bool can_switch = is_call && !(branch->features & LACKS_BLX);
  return !is_in_range || (to_thumb != is_thumb && !can_switch);
}

static const struct branch_type branch_types[] = {
    {.type = ARM32_CALL, .routing_features = LACKS_BLX},
    {.type = ARM32_THM_CALL, .routing_features = LACKS_ARM | LACKS_BLX | LACKS_LONG_THUMB_BL},
    {.type = ARM32_JUMP24, .is_always_routed = true},
    {.type = ARM32_PC24, .is_always_routed = true},
    {.type = ARM32_PLT32, .is_always_routed = true},
    {.type = ARM32_THM_JUMP24, .is_always_routed = true},
    {.type = ARM32_THM_JUMP19, .is_always_routed = true},
    {.type = ARM32_TLS_CALL, .is_always_routed = true},
    {.type = ARM32_THM_TLS_CALL, .is_always_routed = true},
};

static const struct thunk_kind kinds[] = {
    [KIND_ARM] = {20, 0, write_arm, .marks = {{"$a", 0}}},
    [KIND_THUMB2] = {12, THUMB_BIT, arm32_write_thumb2_thunk, .marks = {{"$t", 0}}},
    [KIND_THUMB_BY_ARM] = {24, THUMB_BIT, write_thumb_by_arm, .marks = {{"$t", 0}, {"$a", 4}}},
    [KIND_BASELINE] = {22, THUMB_BIT, write_baseline, .marks = {{"$t", 0}}},
    [KIND_ARM_DESCRIPTOR] = {12, 0, write_arm_descriptor, .marks = {{"$a", 0}}},
    [KIND_THUMB_DESCRIPTOR] = {6, THUMB_BIT, write_thumb_descriptor, .marks = {{"$t", 0}}},
    [KIND_GNU_MAINLINE] = {8, THUMB_BIT, write_gnu_mainline, .marks = {{"$t", 0}, {"$d", 4}}},
    [KIND_GNU_PURE_CODE] = {10, THUMB_BIT, write_gnu_pure_code, .marks = {{"$t", 0}}},
    [KIND_GNU_BASELINE] = {16, THUMB_BIT, write_gnu_baseline, .marks = {{"$t", 0}, {"$d", 12}}},
    [KIND_GNU_RELATIVE] = {16, THUMB_BIT, write_gnu_relative, .marks = {{"$t", 0}, {"$d", 12}}},
};

static const struct gnu_thunk_abi gnu_thunks = {
    .features = LACKS_ARM,
    .group_size = 4170000,
    .alignment = 8,
    .first_serial = 20, // GNU ld reserves 16, and makes four sections for ARM's glue code.
    .kind_numbers = (const uint8_t[COUNT_OF(kinds)]){[KIND_GNU_MAINLINE] = 22,
                                                     [KIND_GNU_PURE_CODE] = 23,
                                                     [KIND_GNU_BASELINE] = 3,
                                                     [KIND_GNU_RELATIVE] = 12},
};

const struct thunk_abi arm32_thunks = {
    .branch_types = branch_types,
    .branch_type_count = COUNT_OF(branch_types),
    .kinds = kinds,
    .route = route,
    .gnu = &gnu_thunks,
};
