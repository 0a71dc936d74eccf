// A call reaches 32 MiB either way, and a conditional branch 32 KiB. Thunks lead further, and serve
// the calls between code with and without a TOC pointer: see calls.c. None needs a relocation, and
// none changes r11, which may hold a static chain.
#include "arch/ppc64/internal.h"

enum {
  KIND_BRANCH,
  KIND_FROM_TOC,
  KIND_FROM_PC,
  KIND_ANYWHERE,
  KIND_SAVING_FROM_TOC,
  KIND_SAVING_ANYWHERE,
  KIND_ROUTINES,
};

static bool write_branch(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  emit_branch(&(struct placed_bytes){bytes, addr}, destination);
  return fits_signed(destination - addr, 26);
}

static bool write_from_toc(uint8_t *bytes, uint64_t addr, uint64_t offset) {
  struct placed_bytes at = {bytes, addr};
  emit_from_base(&at, OPCODE_ADDI, R12, TOC_POINTER, offset);
  emit_jump_to_r12(&at);
  return fits_two_halves(offset);
}

// A prefixed instruction must not cross a multiple of 64 bytes, so the nop comes first or last.
static bool write_from_pc(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  struct placed_bytes at = {bytes, addr};
  bool would_cross = addr % 64 == 64 - INSTRUCTION_SIZE;
  if (would_cross)
    emit_le32(&at, NOP);
  bool reaches = fits_signed(destination - at.addr, 34);
  emit_from_pc(&at, OPCODE_ADDI, destination);
  emit_jump_to_r12(&at);
  if (!would_cross)
    emit_le32(&at, NOP);
  return reaches;
}

static bool write_anywhere(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  enum { OPCODE_ORI = 24, OPCODE_ORIS = 25 };
  struct placed_bytes at = {bytes, addr};
  uint64_t distance = destination - emit_own_address(&at, R12);
  emit_le32(&at, with_immediate(OPCODE_ADDIS, R0, R0, distance >> 48));
  emit_le32(&at, with_immediate(OPCODE_ORI, R0, R0, distance >> 32));
  emit_le32(&at, 0x780007c6); // sldi r0,r0,32
  emit_le32(&at, with_immediate(OPCODE_ORIS, R0, R0, distance >> 16));
  emit_le32(&at, with_immediate(OPCODE_ORI, R0, R0, distance));
  emit_le32(&at, add_registers(R12, R12, R0));
  emit_jump_to_r12(&at);
  return true;
}

static bool write_saving_from_toc(uint8_t *bytes, uint64_t addr, uint64_t offset) {
  write_le32(bytes, SAVE_TOC);
  return write_from_toc(bytes + INSTRUCTION_SIZE, addr + INSTRUCTION_SIZE, offset);
}

static bool write_saving_anywhere(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  write_le32(bytes, SAVE_TOC);
  return write_anywhere(bytes + INSTRUCTION_SIZE, addr + INSTRUCTION_SIZE, destination);
}

// The save and restore routines take arguments in r0 and r12, and their callers need have no TOC
// pointer. That leaves no register to jump with, so a far caller gets a copy of them.
static bool write_routines(uint8_t *bytes, uint64_t addr UNUSED, uint64_t destination UNUSED) {
  ppc64_routines.write(bytes);
  return true;
}

static const struct thunk_kind kinds[] = {
    [KIND_BRANCH] = {4, .write = write_branch},
    [KIND_FROM_TOC] = {16, .write = write_from_toc, .counts_from_got = true},
    [KIND_FROM_PC] = {20, .write = write_from_pc},
    [KIND_ANYWHERE] = {48, .write = write_anywhere},
    [KIND_SAVING_FROM_TOC] = {20, .write = write_saving_from_toc, .counts_from_got = true},
    [KIND_SAVING_ANYWHERE] = {52, .write = write_saving_anywhere},
    [KIND_ROUTINES] = {ROUTINES_SIZE, .write = write_routines},
};

static bool is_power10_call(const struct branch *branch) {
  return branch->reloc->type == PPC64_REL24_NOTOC && (branch->features & HAS_POWER10_CALLS);
}

// Half of a kind's reach leaves room for the way from the branch to its thunk.
static uint32_t choose_kind(const struct branch *branch, uint64_t destination) {
  uint64_t distance = destination - branch->addr;
  if (lacks_toc(branch->reloc->type))
    return is_power10_call(branch) && fits_signed(distance, 33) ? KIND_FROM_PC : KIND_ANYWHERE;
  bool is_near_toc = branch->got_addr && fits_two_halves(destination - branch->got_addr);
  if (branch->action == (enum reloc_action)CALL_SAVING_TOC)
    return is_near_toc ? KIND_SAVING_FROM_TOC : KIND_SAVING_ANYWHERE;
  if (fits_signed(distance, 25))
    return KIND_BRANCH;
  return is_near_toc ? KIND_FROM_TOC : KIND_ANYWHERE;
}

static bool route(const struct branch *branch, struct detour *detour) {
  uint32_t type = branch->reloc->type;
  unsigned action = branch->action;
  // Without its entry for Power10, a stub is like any function that has a global entry point.
  if (action == ACTION_PLT && lacks_toc(type) && !is_power10_call(branch))
    action = CALL_GLOBAL_ENTRY;
  int64_t addend = branch->reloc->addend + ppc64_entry_offset(branch->bytes, branch->reloc, action);
  uint64_t destination = branch->subject + (uint64_t)addend;
  bool reaches = fits_signed(destination - branch->addr, type == PPC64_REL14 ? 16 : 26);
  // A misaligned destination is an error, which a thunk would hide.
  if ((reaches && action != CALL_SAVING_TOC && action != CALL_GLOBAL_ENTRY) ||
      destination % INSTRUCTION_SIZE)
    return false;
  if (branch->is_routine) {
    *detour = (struct detour){KIND_ROUTINES, (int64_t)(branch->routines_addr - branch->subject),
                              .branch_addend = (int64_t)(destination - branch->routines_addr)};
    return true;
  }
  bool saves_toc = action == CALL_SAVING_TOC || (action == ACTION_PLT && !lacks_toc(type));
  *detour = (struct detour){choose_kind(branch, destination), addend,
                            .action = saves_toc ? CALL_THEN_RESTORE_TOC : ACTION_DIRECT};
  return true;
}

static const struct branch_type branch_types[] = {
    {.type = PPC64_REL24},
    {.type = PPC64_REL24_NOTOC},
    {.type = PPC64_REL24_P9NOTOC},
    {.type = PPC64_REL14, .is_routed_on_request = true},
};

const struct thunk_abi ppc64_thunks = {
    .branch_types = branch_types,
    .branch_type_count = COUNT_OF(branch_types),
    .kinds = kinds,
    .route = route,
};
