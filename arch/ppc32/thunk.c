// A call reaches 32 MiB either way, or 16 in VLE. Beyond that it goes through the counter register,
// by way of r12: r11 may hold a static chain or the address of a frame.
#include "arch/ppc32/internal.h"
#include "arch/ppc32/vle.h"
#include "options/parse.h"

// Each kind for code at a fixed address is followed by the one for code that may move.
enum { THUNK_ABSOLUTE, THUNK_RELATIVE, THUNK_VLE_ABSOLUTE, THUNK_VLE_RELATIVE };

#define DEFINE_WRITER(name, is_big, is_pic)                                                        \
  static bool name(uint8_t *bytes, uint64_t addr, uint64_t destination) {                          \
    struct code_cursor at = {{bytes, addr}, {.is_big_endian = (is_big)}};                          \
    emit_jump(&at, OPCODE_ADDI, R12, destination, is_pic);                                         \
    return true;                                                                                   \
  }

DEFINE_WRITER(write_absolute, true, false)
DEFINE_WRITER(write_relative, true, true)
DEFINE_WRITER(write_little_absolute, false, false)
DEFINE_WRITER(write_little_relative, false, true)

// Adds the lower half of `value` to r12, and jumps there.
static void emit_vle_jump(struct code_cursor *at, uint64_t value) {
  emit(at, with_immediate(VLE_OPCODE_ADD16I, R12, R12, value));
  emit(at, move_to_counter(R12));
  emit(at, 0x00060000 | VLE_SHORT_NOP); // se_bctr
}

static bool write_vle_absolute(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  struct code_cursor at = {{bytes, addr}, {.is_big_endian = true}};
  emit(&at, 0x7180e000 | split16a(high_adjusted(destination))); // e_lis r12
  emit_vle_jump(&at, destination);
  return true;
}

static bool write_vle_relative(uint8_t *bytes, uint64_t addr, uint64_t destination) {
  struct code_cursor at = {{bytes, addr}, {.is_big_endian = true}};
  emit(&at, 0x0080e901); // se_mflr r0; se_bl .+2
  uint64_t distance = destination - at.place.addr;
  emit(&at, 0x7d8802a6);                                     // mflr r12
  emit(&at, 0x7c0803a6);                                     // mtlr r0
  emit(&at, 0x700c9000 | split16d(high_adjusted(distance))); // e_add2is r12
  emit_vle_jump(&at, distance);
  return true;
}

static const struct thunk_kind kinds[] = {
    [THUNK_ABSOLUTE] = {.size = JUMP_SIZE, .write = write_absolute},
    [THUNK_RELATIVE] = {.size = FIND_SELF_SIZE + JUMP_SIZE, .write = write_relative},
    [THUNK_VLE_ABSOLUTE] = {.size = 16, .write = write_vle_absolute},
    [THUNK_VLE_RELATIVE] = {.size = 28, .write = write_vle_relative},
};

static const struct thunk_kind little_endian_kinds[] = {
    [THUNK_ABSOLUTE] = {.size = JUMP_SIZE, .write = write_little_absolute},
    [THUNK_RELATIVE] = {.size = FIND_SELF_SIZE + JUMP_SIZE, .write = write_little_relative},
};

static bool route(const struct branch *branch, struct detour *detour) {
  bool is_vle = branch->reloc->type == PPC32_VLE_REL24;
  int64_t addend = branch->reloc->type == PPC32_PLTREL24 ? 0 : branch->reloc->addend;
  uint64_t destination = branch->subject + (uint64_t)addend;
  // A misaligned destination is an error, which a thunk would hide.
  if (fits_signed((uint64_t)sign_extend(destination - branch->addr, 32), is_vle ? 25 : 26) ||
      destination % (is_vle ? 2 : INSTRUCTION_SIZE))
    return false;
  // Code compiled with -mrelocatable moves itself, though it is linked at a fixed address.
  bool may_move = branch->is_pic ||
                  (branch->output_flags & (EF_PPC_RELOCATABLE | EF_PPC_RELOCATABLE_LIB)) ||
                  options_target_flag(branch->options, "--pic-veneer", NULL);
  *detour = (struct detour){.kind = (is_vle ? THUNK_VLE_ABSOLUTE : THUNK_ABSOLUTE) + may_move,
                            .addend = addend};
  return true;
}

// The last is left out for little-endian code: VLE is big-endian only.
static const struct branch_type branch_types[] = {{.type = PPC32_REL24},
                                                  {.type = PPC32_LOCAL24PC},
                                                  {.type = PPC32_PLTREL24},
                                                  {.type = PPC32_VLE_REL24}};

// GNU ld puts a section's thunks at its end.
static const struct gnu_thunk_abi gnu_thunks = {.alignment = INSTRUCTION_SIZE, .is_unnamed = true};

const struct thunk_abi ppc32_thunks = {
    .branch_types = branch_types,
    .branch_type_count = COUNT_OF(branch_types),
    .kinds = kinds,
    .route = route,
    .gnu = &gnu_thunks,
};

const struct thunk_abi ppc32le_thunks = {
    .branch_types = branch_types,
    .branch_type_count = COUNT_OF(branch_types) - 1,
    .kinds = little_endian_kinds,
    .route = route,
    .gnu = &gnu_thunks,
};
