// Little-endian PPC32.
#define IS_BIG_ENDIAN 0
#define TARGET_STORE ppc32le_store
#include "arch/ppc32/description.h"

const struct target ppc32le_target = {
    PPC32_COMMON_FIELDS,
    .name = "PPC32 LE",
    .emulations = (const char *const[]){"elf32lppclinux", "elf32lppc", NULL},
    .format_name = "elf32-powerpcle",
    .triple = "powerpcle-linux-gnu",
    .thunks = &ppc32le_thunks,
};
