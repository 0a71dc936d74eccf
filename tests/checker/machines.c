#include "machines.h"

#include <elf.h>

// What <elf.h> may lack.
enum {
  AARCH64_AUTH_ABS64 = 580,
  AARCH64_AUTH_RELATIVE = 1041,
  AARCH64_AUTH_GLOB_DAT = 1042,
  AARCH64_AUTH_TLSDESC = 1043,
  AARCH64_AUTH_IRELATIVE = 1044,
  HEXAGON = 164,
  HEXAGON_32 = 6,
  HEXAGON_COPY = 32,
  HEXAGON_GLOB_DAT = 33,
  HEXAGON_JMP_SLOT = 34,
  HEXAGON_RELATIVE = 35,
  HEXAGON_DTPMOD_32 = 44,
  HEXAGON_DTPREL_32 = 47,
  HEXAGON_TPREL_32 = 63,
  AMDGPU_ABS32_LO = 1,
  AMDGPU_ABS32_HI = 2,
  AMDGPU_ABS64 = 3,
  AMDGPU_ABS32 = 6,
  AMDGPU_RELATIVE64 = 13,
  LOONGARCH_TLS_DESC64 = 14,
  RISCV_TLSDESC = 12,
  RISCV_VARIANT_CC_MARK = 0x80,
  RISCV_VARIANT_CC_TAG = 0x70000001,
};

static const struct machine machines[] = {
    {.number = EM_X86_64,
     .instruction_alignment = 1,
     .largest_page_size = 0x1000,
     .relative = R_X86_64_RELATIVE,
     .irelative = R_X86_64_IRELATIVE,
     .copy = R_X86_64_COPY,
     .jump_slot = R_X86_64_JUMP_SLOT,
     .tls_descriptor = R_X86_64_TLSDESC,
     .thread_local = {R_X86_64_DTPMOD64, R_X86_64_DTPOFF64, R_X86_64_TPOFF64},
     .others = {R_X86_64_64, R_X86_64_GLOB_DAT, R_X86_64_32, R_X86_64_PC32, R_X86_64_SIZE32,
                R_X86_64_SIZE64, R_X86_64_RELATIVE64}},
    {.number = EM_386,
     .instruction_alignment = 1,
     .largest_page_size = 0x1000,
     .relative = R_386_RELATIVE,
     .irelative = R_386_IRELATIVE,
     .copy = R_386_COPY,
     .jump_slot = R_386_JMP_SLOT,
     .tls_descriptor = R_386_TLS_DESC,
     .thread_local = {R_386_TLS_DTPMOD32, R_386_TLS_DTPOFF32, R_386_TLS_TPOFF, R_386_TLS_TPOFF32},
     .others = {R_386_32, R_386_GLOB_DAT, R_386_PC32, R_386_SIZE32}},
    {.number = EM_AARCH64,
     .instruction_alignment = 4,
     .largest_page_size = 0x10000,
     .variant_call_mark = STO_AARCH64_VARIANT_PCS,
     .variant_call_tag = DT_AARCH64_VARIANT_PCS,
     .relative = R_AARCH64_RELATIVE,
     .irelative = R_AARCH64_IRELATIVE,
     .copy = R_AARCH64_COPY,
     .jump_slot = R_AARCH64_JUMP_SLOT,
     .tls_descriptor = R_AARCH64_TLSDESC,
     .thread_local = {R_AARCH64_TLS_DTPMOD, R_AARCH64_TLS_DTPREL, R_AARCH64_TLS_TPREL},
     .others = {R_AARCH64_ABS64, R_AARCH64_GLOB_DAT},
     .signed_types = {AARCH64_AUTH_RELATIVE, R_AARCH64_RELATIVE, AARCH64_AUTH_ABS64,
                      R_AARCH64_ABS64, AARCH64_AUTH_GLOB_DAT, R_AARCH64_GLOB_DAT,
                      AARCH64_AUTH_TLSDESC, R_AARCH64_TLSDESC, AARCH64_AUTH_IRELATIVE,
                      R_AARCH64_IRELATIVE}},
    {.number = EM_ARM,
     .instruction_alignment = 4,
     .largest_page_size = 0x1000,
     .relative = R_ARM_RELATIVE,
     .irelative = R_ARM_IRELATIVE,
     .copy = R_ARM_COPY,
     .jump_slot = R_ARM_JUMP_SLOT,
     .tls_descriptor = R_ARM_TLS_DESC,
     .thread_local = {R_ARM_TLS_DTPMOD32, R_ARM_TLS_DTPOFF32, R_ARM_TLS_TPOFF32},
     .others = {R_ARM_ABS32, R_ARM_GLOB_DAT, R_ARM_REL32}},
    {.number = EM_RISCV,
     .instruction_alignment = 2,
     .largest_page_size = 0x1000,
     .variant_call_mark = RISCV_VARIANT_CC_MARK,
     .variant_call_tag = RISCV_VARIANT_CC_TAG,
     .relative = R_RISCV_RELATIVE,
     .irelative = R_RISCV_IRELATIVE,
     .copy = R_RISCV_COPY,
     .jump_slot = R_RISCV_JUMP_SLOT,
     .tls_descriptor = RISCV_TLSDESC,
     .thread_local = {R_RISCV_TLS_DTPMOD64, R_RISCV_TLS_DTPREL64, R_RISCV_TLS_TPREL64},
     .others = {R_RISCV_64}},
    {.number = EM_RISCV,
     .is_32_bit_variant = true,
     .instruction_alignment = 2,
     .largest_page_size = 0x1000,
     .variant_call_mark = RISCV_VARIANT_CC_MARK,
     .variant_call_tag = RISCV_VARIANT_CC_TAG,
     .relative = R_RISCV_RELATIVE,
     .irelative = R_RISCV_IRELATIVE,
     .copy = R_RISCV_COPY,
     .jump_slot = R_RISCV_JUMP_SLOT,
     .tls_descriptor = RISCV_TLSDESC,
     .thread_local = {R_RISCV_TLS_DTPMOD32, R_RISCV_TLS_DTPREL32, R_RISCV_TLS_TPREL32},
     .others = {R_RISCV_32}},
    {.number = EM_PPC,
     .instruction_alignment = 4,
     .largest_page_size = 0x10000,
     .relative = R_PPC_RELATIVE,
     .irelative = R_PPC_IRELATIVE,
     .copy = R_PPC_COPY,
     .jump_slot = R_PPC_JMP_SLOT,
     .thread_local = {R_PPC_DTPMOD32, R_PPC_DTPREL32, R_PPC_TPREL32, R_PPC_TPREL16,
                      R_PPC_TPREL16_LO, R_PPC_TPREL16_HI, R_PPC_TPREL16_HA},
     .others = {R_PPC_ADDR32, R_PPC_GLOB_DAT, R_PPC_UADDR32, R_PPC_ADDR24, R_PPC_ADDR16,
                R_PPC_ADDR16_LO, R_PPC_ADDR16_HI, R_PPC_ADDR16_HA, R_PPC_REL24, R_PPC_REL32}},
    {.number = EM_S390,
     .instruction_alignment = 2,
     .largest_page_size = 0x1000,
     .has_wide_hash = true,
     .relative = R_390_RELATIVE,
     .irelative = R_390_IRELATIVE,
     .copy = R_390_COPY,
     .jump_slot = R_390_JMP_SLOT,
     .thread_local = {R_390_TLS_DTPMOD, R_390_TLS_DTPOFF, R_390_TLS_TPOFF},
     .others = {R_390_64, R_390_GLOB_DAT, R_390_32, R_390_16, R_390_8, R_390_PC64, R_390_PC32,
                R_390_PC32DBL, R_390_PC16, R_390_PC16DBL}},
    {.number = EM_PPC64,
     .instruction_alignment = 4,
     .largest_page_size = 0x10000,
     .relative = R_PPC64_RELATIVE,
     .irelative = R_PPC64_IRELATIVE,
     .copy = R_PPC64_COPY,
     .jump_slot = R_PPC64_JMP_SLOT,
     .thread_local = {R_PPC64_DTPMOD64, R_PPC64_DTPREL64, R_PPC64_TPREL64},
     .others = {R_PPC64_ADDR64, R_PPC64_GLOB_DAT, R_PPC64_UADDR64, R_PPC64_ADDR32, R_PPC64_REL32,
                R_PPC64_REL64}},
    {.number = EM_LOONGARCH,
     .instruction_alignment = 4,
     .largest_page_size = 0x10000,
     .relative = R_LARCH_RELATIVE,
     .irelative = R_LARCH_IRELATIVE,
     .copy = R_LARCH_COPY,
     .jump_slot = R_LARCH_JUMP_SLOT,
     .tls_descriptor = LOONGARCH_TLS_DESC64,
     .thread_local = {R_LARCH_TLS_DTPMOD64, R_LARCH_TLS_DTPREL64, R_LARCH_TLS_TPREL64},
     .others = {R_LARCH_64}},
    {.number = HEXAGON,
     .instruction_alignment = 4,
     .largest_page_size = 0x10000,
     .relative = HEXAGON_RELATIVE,
     .copy = HEXAGON_COPY,
     .jump_slot = HEXAGON_JMP_SLOT,
     .thread_local = {HEXAGON_DTPMOD_32, HEXAGON_DTPREL_32, HEXAGON_TPREL_32},
     .others = {HEXAGON_32, HEXAGON_GLOB_DAT}},
    {.number = EM_AMDGPU,
     .instruction_alignment = 4,
     .largest_page_size = 0x1000,
     .relative = AMDGPU_RELATIVE64,
     .others = {AMDGPU_ABS64, AMDGPU_ABS32, AMDGPU_ABS32_LO, AMDGPU_ABS32_HI}},
    {.number = EM_NONE, .instruction_alignment = 1, .largest_page_size = 0x1000},
};

const struct machine *machine_find(uint16_t number, bool is_32_bit) {
  const struct machine *machine = machines;
  while (machine->number != number && machine->number != EM_NONE)
    machine++;
  bool has_variant = machine->number != EM_NONE && machine[1].is_32_bit_variant;
  return machine + (has_variant && is_32_bit);
}

static bool is_listed(const uint32_t *list, uint32_t type) {
  while (*list && *list != type)
    list++;
  return *list;
}

uint32_t machine_unsigned_type(const struct machine *machine, uint32_t type) {
  const uint32_t *pair = machine->signed_types;
  while (pair[0] && pair[0] != type)
    pair += 2;
  return pair[1];
}

bool machine_is_thread_local(const struct machine *machine, uint32_t type) {
  return type == machine->tls_descriptor || is_listed(machine->thread_local, type);
}

bool machine_is_dynamic(const struct machine *machine, uint32_t type) {
  return machine->number == EM_NONE || type == machine->relative || type == machine->irelative ||
         type == machine->copy || type == machine->jump_slot ||
         machine_is_thread_local(machine, type) || is_listed(machine->others, type);
}
