// Big-endian PPC32.
#define IS_BIG_ENDIAN 1
#define TARGET_STORE ppc32_store
#include "arch/ppc32/description.h"

const struct target ppc32_target = {
    PPC32_COMMON_FIELDS,
    .name = "PPC32",
    .emulations = (const char *const[]){"elf32ppclinux", "elf32ppc", NULL},
    .format_name = "elf32-powerpc",
    .triple = "powerpc-linux-gnu",
    .thunks = &ppc32_thunks,
};
