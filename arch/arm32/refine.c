// Settles the types that the ABI leaves to the platform, and reviews the core's plan. Addresses are
// loaded from literals that may lie far from their uses, so only TLS descriptors can be relaxed.
#include "arch/arm32/internal.h"
#include "options/parse.h"

// The emulation decides, as in GNU ld; to lld, armelf is only another name for Linux's. Without -m,
// GNU ld has the one that it was built for, and here the link must show whether it has a system.
static bool is_for_bare_metal(const struct options *options, bool has_system_libc) {
  const char *emulation = options->machine.emulation;
  if (emulation)
    return !strstr(emulation, "linux") && options->policy.has_bare_emulations;
  return !has_system_libc && !options_is_pic(options) && !options->dynamic.linker;
}

// R_ARM_TARGET2 leads from an exception table to a type_info: on bare metal, not through the GOT.
static uint32_t type_of_target2(const struct options *options, bool has_system_libc) {
  const char *form = options_target_value(
      options, "--target2=", is_for_bare_metal(options, has_system_libc) ? "rel" : "got-rel");
  return text_equal(form, "rel")   ? ARM32_REL32
         : text_equal(form, "abs") ? ARM32_ABS32
                                   : ARM32_TARGET2;
}

void arm32_choose_types(const struct options *options, bool has_system_libc,
                        struct elf_reloc *relocs, size_t count) {
  for (struct elf_reloc *reloc = relocs; reloc != relocs + count; reloc++) {
    if (reloc->type == ARM32_TARGET1 &&
        options_target_flag(options, "--target1-rel", "--target1-abs"))
      reloc->type = ARM32_REL32;
    else if (reloc->type == ARM32_TARGET2)
      reloc->type = type_of_target2(options, has_system_libc);
    else if (reloc->type == ARM32_V4BX && !options_target_flag(options, "--fix-v4bx", NULL))
      reloc->type = ARM32_NONE;
  }
}

void arm32_refine(const struct refine_job *job) {
  for (size_t i = 0; i < job->reloc_count; i++) {
    const struct elf_reloc *reloc = &job->relocs[i];
    switch (job->actions[i]) {
    case ACTION_GOT_TLS_DESC:
    case ACTION_RELAX_DESC_TO_IE:
    case ACTION_RELAX_DESC_TO_LE:
      arm32_refine_descriptor(job, i);
      break;
    case ACTION_CALL_NOTHING:
      // AAELF32: for all but a branch, an undefined weak symbol is at the place itself.
      if (reloc->type == ARM32_PREL31 ||
          arm32_target.relocs.types[reloc->type].subject != SUBJECT_CALL)
        job->actions[i] = ACTION_AT_PLACE;
      break;
    case ACTION_GOT_BASE:
      if (reloc->type == ARM32_BASE_ABS && job->is_pic)
        job->actions[i] = ACTION_ERROR_NEEDS_PIC;
      break;
    default:
      refine_unrelax(job, i);
    }
  }
}

// It keeps the branch's condition. BLX has none.
static uint32_t arm_nop_for(uint32_t branch, feature_bits features) {
  uint32_t nop = features & LACKS_THUMB2 ? ARM_NOP : 0xe320f000;
  return arm_is_blx(branch) ? nop : (branch & 0xf0000000) | (nop & 0x0fffffff);
}

// A branch to an undefined weak function goes on to the next instruction. The no-ops are
// those of GNU ld's image.
static void remove_branch(uint8_t *bytes, uint32_t type, feature_bits features) {
  switch (type) {
  case ARM32_CALL:
  case ARM32_JUMP24:
  case ARM32_PC24:
  case ARM32_PLT32:
    arm_write32(bytes, arm_nop_for(arm_read32(bytes), features));
    break;
  case ARM32_THM_JUMP11:
  case ARM32_THM_JUMP8:
  case ARM32_THM_JUMP6:
    arm_write16(bytes, THUMB_NOP);
    break;
  default:
    thumb_write(bytes, features & LACKS_THUMB2 ? 0xe000bf00 : 0xf3af8000); // b .+4; nop.w
  }
}

void arm32_rewrite(const struct apply_job *job, size_t index) {
  if (job->actions[index] == ACTION_CALL_NOTHING)
    remove_branch(job->bytes + job->relocs[index].offset, job->relocs[index].type,
                  job->bases.features);
  else
    arm32_rewrite_descriptor(job, index);
}
