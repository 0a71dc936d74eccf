# Calls and jumps lead from each instruction set to each, near and far, on every architecture, and
# with only the instructions that it has.
cat >main.S <<'END'
  .syntax unified
  .macro function name, set
  .\set
  .balign 4
  .globl \name
  .type \name, %function
\name:
  .endm
  .macro callee set
  .section .callees.\set, "ax"
  function \set\()_function, \set
  adds r4, 1
  bx lr
  .globl \set\()_label
\set\()_label:
  adds r4, 1
  bx lr
  .text
  .endm
  .macro call destination
  adds r5, 1
  bl \destination
  .endm
  .macro jump instruction, destination
  call 1f
  b 2f
1: cmp r0, r0
  \instruction \destination
2:
  .endm

  callee thumb
  function _start, thumb
  movs r4, 0
  movs r5, 0
  .irp name, SETS
  call \name\()_function
  nop
  call \name\()_function
#if __ARM_ARCH_ISA_THUMB == 2
  jump b.w, \name\()_function
  jump beq.w, \name\()_function
#endif
  .endr
  call thumb_label
  bl missing
#ifdef __ARM_ARCH_ISA_ARM
  bl in_arm
#endif
  subs r0, r4, r5
  movs r7, 1
  svc 0

#ifdef __ARM_ARCH_ISA_ARM
  callee arm
  function in_arm, arm
  mov r6, lr
  .irp name, SETS
  call \name\()_function
  jump b, \name\()_function
  cmp r0, r0
  add r5, 1
  bleq \name\()_function
  .endr
  call arm_label
  bl missing
  b missing
  bx r6
#endif
  .weak missing
END
try() {
  local architecture=$1 processor=$2 sets=$3 address
  recompile main.S -march="$architecture" -mfloat-abi=soft -DSETS="$sets"
  for address in 0x100000 0x600000 0x87654320; do
    echo "SECTIONS { .text 0x10000 : { *(.text) } .callees $address : { *(.callees.*) } }" >layout.ld
    link_raw main main.o -T layout.ld
    QEMU_CPU=$processor run ./main
  done
}
try armv7-a cortex-a8 arm,thumb
expect_count 2 ' arm_function\.thunk$' nm main
try armv5te arm926 arm,thumb
try armv4t ti925t arm,thumb
try armv6s-m cortex-a8 thumb
expect_no 'movw|[[:space:]]bx[[:space:]]+pc' objdump -d main
# Only the thunks of GNU ld's image hold data.
as_lld try armv6s-m cortex-a8 thumb
expect_no 'movw|[[:space:]]bx[[:space:]]+pc|\.word' objdump -d main
