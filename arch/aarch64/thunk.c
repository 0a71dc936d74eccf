// B and BL reach 128 MiB either way. Their thunks may change x16 and x17, which conditional
// branches do not allow. All of them work at any load address, and hold no data, but for one in GNU
// ld's image.
#include "arch/aarch64/internal.h"
#include "options/parse.h"

enum { KIND_PAGE, KIND_ANYWHERE, KIND_INDIRECT, KIND_LANDING_PAD, KIND_GNU_ANYWHERE };

static bool write_page_thunk(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  const uint32_t code[] = {
      code_adrp(X16, addr, destination),
      code_with_page_offset(CODE_ADD_IMMEDIATE | code_registers(X16, X16), destination, 1),
      CODE_BR | code_registers(0, X16),
  };
  memcpy(bytes, code, sizeof code);
  return fits_signed(page_distance(addr, destination), 33);
}

static bool write_anywhere_thunk(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  uint64_t distance = destination - addr;
  const uint32_t code[] = {
      CODE_ADR | X17,
      code_move_wide(CODE_MOVZ | X16, 0, distance),
      code_move_wide(CODE_MOVK | X16, 1, distance),
      code_move_wide(CODE_MOVK | X16, 2, distance),
      code_move_wide(CODE_MOVK | X16, 3, distance),
      CODE_ADD_REGISTER | X17 << 16 | code_registers(X16, X16),
      CODE_BR | code_registers(0, X16),
  };
  memcpy(bytes, code, sizeof code);
  return true;
}

// Code calls through the distance that R_AARCH64_PLT32 holds, so under BTI this needs a pad itself.
static bool write_indirect_thunk(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  write_le32(bytes, CODE_BTI_JC);
  return write_anywhere_thunk(bytes + INSTRUCTION_SIZE, addr + INSTRUCTION_SIZE, destination);
}

// Before the MMU is on, a misaligned load faults. So such a thunk holds no data after all.
static bool write_gnu_anywhere_thunk(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  struct placed_bytes at = {bytes, addr};
  if (addr % sizeof destination) {
    for (unsigned group = 0; group < 4; group++)
      emit_le32(&at, code_move_wide((group ? CODE_MOVK : CODE_MOVZ) | X16, group, destination));
    emit_le32(&at, CODE_BR | code_registers(0, X16));
    emit_le32(&at, CODE_NOP);
    return true;
  }
  emit_le32(&at, 0x58000090); // ldr x16, .+16
  emit_le32(&at, CODE_ADR | X17);
  emit_le32(&at, CODE_ADD_REGISTER | X17 << 16 | code_registers(X16, X16));
  emit_le32(&at, CODE_BR | code_registers(0, X16));
  write_le64(at.bytes, destination - (addr + INSTRUCTION_SIZE));
  return true;
}

// Code that runs on into the island jumps over it.
static void write_island_header(uint8_t *bytes, uint32_t size) {
  write_le32(bytes, code_branch(0, size));
  write_le32(bytes + INSTRUCTION_SIZE, CODE_NOP);
}

// GNU ld uses all of ADRP's reach, less here what may lie between a branch and its thunk.
static uint32_t gnu_kind(const struct branch *branch, uint64_t distance) {
  const int64_t reach = (INT64_C(1) << 32) - (INT64_C(1) << 27) - ADRP_PAGE_SIZE;
  if (reloc_range_holds((struct reloc_range)RANGE_WITHIN(reach), distance))
    return KIND_PAGE;
  bool may_hold_data = !branch->options->layout.execute_only &&
                       !(branch->section_flags & aarch64_target.sections.pure_code_flag);
  return may_hold_data ? KIND_GNU_ANYWHERE : KIND_ANYWHERE;
}

static bool write_landing_pad(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  const uint32_t code[] = {CODE_BTI_C, code_branch(addr + INSTRUCTION_SIZE, destination)};
  memcpy(bytes, code, sizeof code);
  return fits_signed(destination - (addr + INSTRUCTION_SIZE), 28);
}

static bool route(const struct branch *branch, struct detour *detour) {
  if (branch->reloc->type == AARCH64_PLT32) {
    // Its addend is the place's offset in a relative vtable, or the function's in its section.
    int64_t addend = branch->reloc->addend;
    int64_t to_function = branch->symbol_type == STT_SECTION ? addend : 0;
    *detour = (struct detour){KIND_INDIRECT, to_function, .branch_addend = addend - to_function};
    return !branch->is_in_range;
  }
  uint64_t distance = branch->subject + (uint64_t)branch->reloc->addend - branch->addr;
  // Half of ADRP's reach leaves room for the way from the branch to its thunk.
  *detour = (struct detour){.kind = fits_signed(distance, 32) ? KIND_PAGE : KIND_ANYWHERE,
                            .addend = branch->reloc->addend};
  if (branch->options->policy.makes_gnu_image)
    detour->kind = gnu_kind(branch, distance);
  return !branch->is_in_range && distance % INSTRUCTION_SIZE == 0;
}

// Under BTI, compilers leave the pad out of a function that they only ever call directly.
static bool needs_landing_pad(const uint8_t *bytes, uint64_t size, uint32_t features) {
  if (!(features & FEATURE_BTI) || size < INSTRUCTION_SIZE)
    return false;
  switch (read_le32(bytes)) {
  case CODE_BTI_C:
  case 0xd503249f: // bti j
  case CODE_BTI_JC:
  case 0xd503233f: // paciasp
  case 0xd503237f: // pacibsp
    return false;
  default:
    return true;
  }
}

static const struct branch_type branch_types[] = {
    {.type = AARCH64_CALL26}, {.type = AARCH64_JUMP26}, {.type = AARCH64_PLT32, .is_data = true}};

static const struct thunk_kind kinds[] = {
    [KIND_PAGE] = {12, .write = write_page_thunk, .marks = {{"$x", 0}}},
    [KIND_ANYWHERE] = {28, .write = write_anywhere_thunk, .marks = {{"$x", 0}}},
    [KIND_INDIRECT] = {32, .write = write_indirect_thunk, .marks = {{"$x", 0}}},
    [KIND_LANDING_PAD] = {8, .write = write_landing_pad, .marks = {{"$x", 0}}},
    [KIND_GNU_ANYWHERE] = {24, .write = write_gnu_anywhere_thunk, .marks = {{"$x", 0}, {"$d", 16}}},
};

static const struct gnu_thunk_abi gnu_thunks = {
    .group_size = 127 << 20,
    .alignment = 8,
    .first_serial = 16,
    .thunk_room = 24,
    .header_size = 2 * INSTRUCTION_SIZE,
    .write_header = write_island_header,
};

const struct thunk_abi aarch64_thunks = {
    .branch_types = branch_types,
    .branch_type_count = COUNT_OF(branch_types),
    .kinds = kinds,
    .route = route,
    .gnu = &gnu_thunks,
    .needs_landing_pad = needs_landing_pad,
    .landing_pad_kind = KIND_LANDING_PAD,
    .landing_pad_branch = AARCH64_JUMP26,
};
