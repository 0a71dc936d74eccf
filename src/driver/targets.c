#include "driver/targets.h"

// Each is defined in its folder of arch/.
extern const struct target aarch64_target, amdgpu_target, arm32_target, armeb_target,
    hexagon_target, i386_target, loongarch64_target, ppc32_target, ppc32le_target, ppc64le_target,
    riscv32_target, riscv64_target, s390x_target, x32_target, x86_64_target;

const struct target *const all_targets[] = {
    &x86_64_target,      //
    &x32_target,         //
    &i386_target,        //
    &aarch64_target,     //
    &riscv64_target,     //
    &riscv32_target,     //
    &arm32_target,       //
    &armeb_target,       //
    &ppc32_target,       //
    &ppc32le_target,     //
    &ppc64le_target,     //
    &s390x_target,       //
    &loongarch64_target, //
    &hexagon_target,     //
    &amdgpu_target,      //
    NULL,
};
