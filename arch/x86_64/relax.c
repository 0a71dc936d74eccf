// Code that loads an address from the GOT can compute it instead, once the linker knows that the
// symbol is in this image. The assembler allows that by choosing a GOTPCRELX type.
//
//   mov  x@GOTPCREL(%rip), %reg   ->  lea x(%rip), %reg
//   call *x@GOTPCREL(%rip)        ->  addr32 call x
//   jmp  *x@GOTPCREL(%rip)        ->  jmp x; nop
//
// Arithmetic on a slot stays as it is: its only other form takes the address as an immediate,
// which would fail in an image above 2 GiB when it is too late to make the slot.
#include "arch/x86/code.h"
#include "arch/x86_64/internal.h"
#include "target/restate.h"

static bool can_bypass_got(const struct refine_job *job, const struct elf_reloc *reloc) {
  // Any other addend reads a part of the slot.
  if (reloc->addend != -4 || reloc->offset < 2)
    return false;
  uint8_t opcode = job->bytes[reloc->offset - 2], modrm = job->bytes[reloc->offset - 1];
  if (!modrm_is_displacement(modrm))
    return false;
  switch (reloc->type) {
  case X86_64_GOTPCRELX:
    if (opcode != OPCODE_INDIRECT)
      return opcode == OPCODE_MOV;
    // The padding of a call to __tls_get_addr would make a direct call 16 bits wide.
    return modrm_register(modrm) == INDIRECT_JUMP ||
           (modrm_register(modrm) == INDIRECT_CALL &&
            !code_is_at(job, reloc->offset - 4, STR("\x66\x48")));
  case X86_64_REX_GOTPCRELX:
  case X86_64_CODE_4_GOTPCRELX:
    return opcode == OPCODE_MOV;
  default:
    return false;
  }
}

void x86_64_refine(const struct refine_job *job) {
  for (size_t i = 0; i < job->reloc_count; i++) {
    switch (job->actions[i]) {
    case ACTION_RELAX_GOT:
      if (!can_bypass_got(job, &job->relocs[i]))
        refine_unrelax(job, i);
      break;
    case ACTION_CALL_NOTHING:
      if (job->relocs[i].type == X86_64_PLTOFF64)
        refine_unrelax(job, i);
      break;
    case ACTION_RELAX_GD_TO_IE ... ACTION_RELAX_DESC_TO_LE:
      x86_64_refine_tls(job, i);
      break;
    default:
      break;
    }
  }
}

static void bypass_got(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  uint8_t *field = job->bytes + reloc->offset;
  uint64_t offset = reloc->offset;
  if (field[-2] == OPCODE_MOV)
    field[-2] = OPCODE_LEA;
  else
    offset -= code_branch_directly(field);
  x86_64_store(job, reloc, X86_64_PC32, offset, apply_symbol_plus_addend(job, index));
  restate_as(job, reloc, X86_64_PC32, offset);
}

void x86_64_rewrite(const struct apply_job *job, size_t index) {
  const struct elf_reloc *reloc = &job->relocs[index];
  switch (job->actions[index]) {
  case ACTION_RELAX_GOT:
    bypass_got(job, index);
    break;
  case ACTION_CALL_NOTHING:
    // Address 0 may be out of reach, but a correct program tests the symbol and never gets here.
    write_le32(job->bytes + reloc->offset, (uint64_t)reloc->addend - job->addr - reloc->offset);
    break;
  default:
    x86_64_rewrite_tls(job, index);
  }
}
