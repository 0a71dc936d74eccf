// Thread-local storage, as Drepper's "ELF Handling For Thread-Local Storage" defines it.
//
// Each thread has its own copy of each module's PT_TLS segment: a block. The blocks of the program
// and of the libraries that it starts with lie at fixed offsets from the thread pointer (tp): above
// a control block in variant 1 (Arm, PowerPC, RISC-V), and below tp in variant 2 (x86, Hexagon). A
// library from dlopen may get its block anywhere. The more the compiler knows, the less code does:
//
//   general dynamic  __tls_get_addr(&{module, offset})      any variable; two GOT slots
//   local dynamic    __tls_get_addr(&{module, 0}) + offset  this module's; one call serves them all
//   initial exec     tp + a GOT slot                        any in a block at a fixed offset
//   local exec       tp + a constant                        the program's own
//
// A descriptor is a faster form of the dynamic models: two GOT slots, a function and its argument.
// The loader chooses the function, which returns the offset from tp and keeps the other registers.
//
// The linker knows more than the compiler. In a program it relaxes the code to local exec, or to
// initial exec for a library's variable, by writing other instructions over the ABI's sequence.
//
// scan/reloc_plan.c proposes each relaxation as an action (reloc.h). The target's `refine` declines
// it if the instructions are unknown, before synth/got.c makes the slots that are still needed.
// arch/*/tls.c rewrite the code, and synth/image.c works out tp from the fields below.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct tls_abi {
  bool is_below_thread_pointer; // Variant 2.
  uint32_t control_block_size;  // Variant 1: from the thread pointer to the block, before aligning.
  // How far into the block the thread pointer points, and where __tls_get_addr's offsets count
  // from. A bias lets signed offsets reach twice as much.
  uint32_t thread_pointer_bias, block_bias;
  // The version of glibc that an output needs if it has descriptors, and the one that it needs if
  // it calls the function `getter_name`. NULL where there is none.
  const char *descriptor_version, *getter_version, *getter_name;
  // Whether a program leaves the descriptor of an undefined weak symbol to the dynamic loader,
  // which makes the address null. Every loader for the target must know descriptors.
  bool keeps_weak_descriptors;
  // Whether compilers ask for a variable's address in .debug_info, and mean its offset in the
  // block.
  bool has_addresses_in_dwarf;
};
