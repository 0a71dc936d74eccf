// Little-endian RISC-V with 32-bit pointers, as the RISC-V ELF psABI describes it.
#define TARGET_ADDRESS_BITS 32
#include "arch/riscv/description.h"

const struct target riscv32_target = {
    .name = "RISC-V 32",
    .emulations =
        (const char *const[]){"elf32lriscv", "elf32lriscv_ilp32f", "elf32lriscv_ilp32", NULL},
    .format_name = "elf32-littleriscv",
    .architectures = (const char *const[]){"riscv", "riscv:rv32", "riscv32", NULL},
    .triple = "riscv32-linux-gnu",
    .library_suffix = "32",
    .dynamic_linker = "/lib/ld-linux-riscv32-ilp32d.so.1",
    .dynamic.word = R_RISCV_32,
    .dynamic.got_slot = R_RISCV_32,
    .dynamic.tls_module = R_RISCV_TLS_DTPMOD32,
    .dynamic.tls_dtp_offset = R_RISCV_TLS_DTPREL32,
    .dynamic.tls_tp_offset = R_RISCV_TLS_TPREL32,
    RISCV_SHARED_FIELDS,
};
