# Thunks and the unwind index take room too, so more sections spill than their own sizes ask for.
# Each function adds one to r0 and goes on to the next. The last is far away, and exits.
functions() {
  echo '.globl _start; .section .text.0, "ax"; _start: mov r0, #0; b f1'
  seq "$1" | awk '{ printf ".section .text.%d, \"ax\"; .globl f%d; .type f%d, %%function\n", $1, $1, $1
    printf "f%d: .fnstart; add r0, #1; b f%d; .fnend\n", $1, $1 + 1 }'
  echo ".section .exit, \"ax\"; .globl f$(($1 + 1)), __aeabi_unwind_cpp_pr0"
  echo "f$(($1 + 1)): __aeabi_unwind_cpp_pr0: sub r0, #$1; mov r7, #1; svc 0"
}
# spill NEAR_LENGTH
spill() {
  echo "MEMORY { near : o = 0x10000, l = $1  far : o = 0x20000000, l = 64K }
    SECTIONS { .near : { *(.text.*) } >near  .far : { *(.text .text.* .exit) } >far
      .ARM.exidx : { *(.ARM.exidx*) } >far }" >script.ld
  link_raw out -T script.ld a.o --enable-non-contiguous-regions
  expect_true "$(section_size out .near) <= $1"
  run ./out
}

# The functions fill the region exactly, and the call to the last needs a thunk.
functions 7 | compile a.s -marm
spill 64
expect_true "$(symbol_address out f7) >= 0x20000000 && $(symbol_address out f4) < 0x20000000"
expect_equal "$(section_size out .ARM.exidx)" 16
warned link_raw out -T script.ld a.o --enable-non-contiguous-regions{,-warnings}
expect_count 1 '\.text\.7\)' messages

# Here each function that leaves costs a thunk for the branch to it, which is no smaller.
{
  functions 200
  echo '.section .text.0, "ax"'
  seq -f 'b f%g' 200
} | compile a.s -marm
spill 2408
