// A TLS descriptor is reached by a literal, which holds its distance from an anchor in the code:
//
//           ldr  r0, literal                     ldr  r0, literal
//   anchor: bl   v(tlscall)     or     anchor:   add  r0, pc
//                                                ldr  r1, [r0, #4]
//                                                blx  r1
//
// The literal's addend is its own distance from the anchor, plus 1 in Thumb. The call goes to a
// thunk that does what the three instructions do. In an executable the literal holds the variable's
// offset instead, or the distance to a slot with that offset.
#include "arch/arm32/internal.h"

enum step { STEP_UNKNOWN, STEP_CALL, STEP_ADD, STEP_LOAD, STEP_BRANCH };

static enum step arm_step(uint32_t code) {
  return arm_is_call(code)                   ? STEP_CALL
         : (code & 0xffff0ff0) == 0xe08f0000 ? STEP_ADD    // add rD, pc, rM
         : (code & 0xfff00fff) == 0xe5900004 ? STEP_LOAD   // ldr rT, [rN, #4]
         : (code & 0xfffffff0) == 0xe12fff30 ? STEP_BRANCH // blx rM
                                             : STEP_UNKNOWN;
}

static enum step narrow_step(uint16_t code) {
  return (code & 0xff78) == 0x4478   ? STEP_ADD
         : (code & 0xffc0) == 0x6840 ? STEP_LOAD
         : (code & 0xff87) == 0x4780 ? STEP_BRANCH
                                     : STEP_UNKNOWN;
}

static enum step wide_step(uint32_t code) {
  return thumb_is_call(code)                 ? STEP_CALL
         : (code & 0xfff00fff) == 0xf8d00004 ? STEP_LOAD
                                             : STEP_UNKNOWN;
}

struct site {
  uint64_t offset;
  bool is_thumb;
};

// A relocation's instruction; for the literal, its anchor.
static struct site site_of(const struct elf_reloc *reloc) {
  if (reloc->type == ARM32_TLS_GOTDESC)
    return (struct site){reloc->offset - align_down((uint64_t)reloc->addend, 2),
                         reloc->addend & THUMB_BIT};
  return (struct site){reloc->offset,
                       reloc->type != ARM32_TLS_CALL && reloc->type != ARM32_TLS_DESCSEQ};
}

static enum step step_at(const struct refine_job *job, struct site site) {
  if (!range_fits(site.offset, 2, job->size))
    return STEP_UNKNOWN;
  const uint8_t *bytes = job->bytes + site.offset;
  if (site.is_thumb && !thumb_is_wide(arm_read16(bytes)))
    return narrow_step(arm_read16(bytes));
  if (!range_fits(site.offset, 4, job->size))
    return STEP_UNKNOWN;
  return site.is_thumb ? wide_step(thumb_read(bytes)) : arm_step(arm_read32(bytes));
}

static bool is_call(const struct elf_reloc *reloc) {
  return reloc->type == ARM32_TLS_CALL || reloc->type == ARM32_THM_TLS_CALL;
}

void arm32_refine_descriptor(const struct refine_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  enum step step = step_at(job, site_of(reloc));
  bool is_known = reloc->type == ARM32_TLS_GOTDESC ? step == STEP_CALL || step == STEP_ADD
                  : is_call(reloc)                 ? step == STEP_CALL
                                                   : step > STEP_CALL;
  if (!is_known)
    job->actions[index] = ACTION_ERROR_CODE_SEQUENCE;
  else if (job->actions[index] == ACTION_GOT_TLS_DESC && is_call(reloc))
    job->actions[index] = ACTION_DESCRIPTOR_CALL;
}

static uint64_t pc_bias(struct site site) {
  return site.is_thumb ? THUMB_PC_BIAS : ARM_PC_BIAS;
}

uint64_t arm32_descriptor_bias(const struct apply_job *job, const struct elf_reloc *reloc) {
  struct site anchor = site_of(reloc);
  if (!range_fits(anchor.offset, 4, job->size))
    return 0;
  const uint8_t *bytes = job->bytes + anchor.offset;
  bool calls = anchor.is_thumb ? thumb_is_call(thumb_read(bytes)) : arm_is_call(arm_read32(bytes));
  uint64_t return_bias = 4 + anchor.is_thumb;
  return anchor.is_thumb + (calls ? return_bias : pc_bias(anchor));
}

static uint32_t relax_arm(uint32_t code, bool has_slot) {
  switch (arm_step(code)) {
  case STEP_CALL:
    return has_slot ? 0xe79f0000 : ARM_NOP; // ldr r0, [pc, r0]
  case STEP_ADD:
    return has_slot ? code : ARM_NOP | (code & 0xf00f); // mov rD, rM
  case STEP_LOAD:
    return has_slot ? code & ~4U : ARM_NOP; // ldr rT, [rN]
  default:
    return has_slot ? ARM_NOP | (code & 0xf) : ARM_NOP; // mov r0, rM
  }
}

static uint32_t relax_narrow(uint16_t code, bool has_slot) {
  if (!has_slot)
    return THUMB_NOP;
  enum step step = narrow_step(code);
  return step == STEP_ADD    ? code
         : step == STEP_LOAD ? code & ~0x40U            // ldr rT, [rN]
                             : 0x4600 | (code & 0x78U); // mov r0, rM
}

static uint32_t relax_wide(uint32_t code, bool has_slot) {
  if (!has_slot)
    return THUMB_NOP << 16 | THUMB_NOP;
  return thumb_is_call(code) ? 0x44786800 : code & ~4U; // add r0, pc; ldr r0, [r0]
}

void arm32_rewrite_descriptor(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint8_t *place = job->bytes + reloc->offset;
  struct site site = site_of(reloc);
  bool has_slot = job->actions[index] == ACTION_RELAX_DESC_TO_IE;
  if (reloc->type == ARM32_TLS_GOTDESC)
    restate_as(job, reloc, has_slot ? ARM32_TLS_IE32 : ARM32_TLS_LE32, reloc->offset);
  if (job->actions[index] == ACTION_DESCRIPTOR_CALL) // It got no thunk.
    job->report(job, reloc, FAULT_INSTRUCTION, 0);
  else if (reloc->type == ARM32_TLS_GOTDESC && has_slot)
    arm_write32(place, job->subject_value(job, reloc, ACTION_GOT_TP_OFFSET) -
                           (job->addr + site.offset + pc_bias(site)));
  else if (reloc->type == ARM32_TLS_GOTDESC)
    arm_write32(place, job->subject_value(job, reloc, ACTION_TP_OFFSET));
  else if (!site.is_thumb)
    arm_write32(place, relax_arm(arm_read32(place), has_slot));
  else if (thumb_is_wide(arm_read16(place)) && range_fits(reloc->offset, 4, job->size))
    thumb_write(place, relax_wide(thumb_read(place), has_slot));
  else
    arm_write16(place, relax_narrow(arm_read16(place), has_slot));
}
