#include "driver/targets.h"

#include "arch/i386/target.h"
#include "arch/x86_64/target.h"

const struct target *const all_targets[] = {
    &x86_64_target,
    &i386_target,
    NULL,
};
