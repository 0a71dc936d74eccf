// Little-endian RISC-V with 64-bit pointers, as the RISC-V ELF psABI describes it.
#define TARGET_ADDRESS_BITS 64
#include "arch/riscv/description.h"

const struct target riscv64_target = {
    .name = "RISC-V 64",
    .emulations =
        (const char *const[]){"elf64lriscv", "elf64lriscv_lp64f", "elf64lriscv_lp64", NULL},
    .format_name = "elf64-littleriscv",
    .architectures = (const char *const[]){"riscv", "riscv:rv64", "riscv64", NULL},
    .triple = "riscv64-linux-gnu",
    .dynamic_linker = "/lib/ld-linux-riscv64-lp64d.so.1",
    .dynamic.word = R_RISCV_64,
    .dynamic.got_slot = R_RISCV_64,
    .dynamic.tls_module = R_RISCV_TLS_DTPMOD64,
    .dynamic.tls_dtp_offset = R_RISCV_TLS_DTPREL64,
    .dynamic.tls_tp_offset = R_RISCV_TLS_TPREL64,
    .plt.reach = (UINT64_C(1) << 31) - 0x800, // auipc, which rounds to the nearest page.
    RISCV_SHARED_FIELDS,
};
