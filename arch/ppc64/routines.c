// The routines that save and restore registers, which GCC calls under -Os. Each family has an entry
// point for each register, such as _savegpr0_14, and goes on from there to register 31.
#include <assert.h>
#include <stdio.h>

#include "arch/ppc64/internal.h"

enum { REGISTER_COUNT = 32, LINK_SAVE_OFFSET = 16 };

enum link_register { LEAVES_LINK, SAVES_LINK, RESTORES_LINK };

struct family {
  const char *stem;
  unsigned first_register;
  unsigned opcode, base;      // The save area ends at `base`.
  uint32_t vector_access;     // Instead of the opcode: one at r12 plus r0.
  enum link_register linkage; // The link register goes by way of r0.
};

static const struct family families[] = {
    {"_savegpr0_", 14, OPCODE_STD, STACK_POINTER, .linkage = SAVES_LINK},
    {"_restgpr0_", 14, OPCODE_LD, STACK_POINTER, .linkage = RESTORES_LINK},
    {"_savegpr1_", 14, OPCODE_STD, R12, .linkage = LEAVES_LINK},
    {"_restgpr1_", 14, OPCODE_LD, R12, .linkage = LEAVES_LINK},
    {"_savefpr_", 14, OPCODE_STFD, STACK_POINTER, .linkage = SAVES_LINK},
    {"_restfpr_", 14, OPCODE_LFD, STACK_POINTER, .linkage = RESTORES_LINK},
    {"_savevr_", 20, .vector_access = 0x7c0c01ce}, // stvx
    {"_restvr_", 20, .vector_access = 0x7c0c00ce}, // lvx
};

static uint32_t step_size(const struct family *family) {
  return family->vector_access ? 2 * INSTRUCTION_SIZE : INSTRUCTION_SIZE;
}

static uint32_t ending_size(const struct family *family) {
  static const uint32_t sizes[] = {[LEAVES_LINK] = 4, [SAVES_LINK] = 8, [RESTORES_LINK] = 12};
  return sizes[family->linkage];
}

static uint32_t describe(uint32_t number, char *name, size_t name_size) {
  const struct family *family = families;
  uint32_t offset = 0;
  for (; number >= REGISTER_COUNT - family->first_register; family++) {
    uint32_t count = REGISTER_COUNT - family->first_register;
    offset += count * step_size(family) + ending_size(family);
    number -= count;
  }
  snprintf(name, name_size, "%s%u", family->stem, family->first_register + number);
  return offset + number * step_size(family);
}

static void emit_family(struct placed_bytes *at, const struct family *family) {
  for (unsigned number = family->first_register; number < REGISTER_COUNT; number++) {
    uint64_t words_from_end = (uint64_t)number - REGISTER_COUNT;
    if (family->vector_access) {
      emit_le32(at, with_immediate(OPCODE_ADDI, R12, R0, 16 * words_from_end));
      emit_le32(at, family->vector_access | number << 21);
    } else {
      emit_le32(at, with_immediate(family->opcode, number, family->base, 8 * words_from_end));
    }
  }
  if (family->linkage != LEAVES_LINK)
    emit_le32(at, with_immediate(family->linkage == SAVES_LINK ? OPCODE_STD : OPCODE_LD, R0,
                                 STACK_POINTER, LINK_SAVE_OFFSET));
  if (family->linkage == RESTORES_LINK)
    emit_le32(at, 0x7c0803a6); // mtlr r0
  emit_le32(at, RETURN);
}

static void write_routines(uint8_t *bytes) {
  struct placed_bytes at = {bytes, 0};
  for (size_t i = 0; i < COUNT_OF(families); i++)
    emit_family(&at, &families[i]);
  assert(at.addr == ROUTINES_SIZE);
}

const struct routines_abi ppc64_routines = {.size = ROUTINES_SIZE,
                                            .count = 6 * 18 + 2 * 12,
                                            .describe = describe,
                                            .write = write_routines,
                                            .option = "--save-restore-funcs",
                                            .negation = "--no-save-restore-funcs"};
