# An entry of a relative vtable reaches a function beyond 2 GiB through a thunk, with BTI too.
llvm-mc-22 -triple=aarch64 -filetype=obj -o main.o <<'END'
  .globl _start, one, two
  .macro call_slot table, offset
  adr x1, \table; ldrsw x2, [x1, \offset]; add x2, x2, x1; blr x2
  .endm
_start: mov x0, -4
  call_slot table, 0; call_slot table, 4; call_slot in_code, 0
  mov x8, 93; svc 0
in_code: .long one@PLT - .
  .section .rodata
  .balign 4
table: .long one@PLT - table, two@PLT - table
  .section .far, "ax"
one: add x0, x0, 1; ret
two: add x0, x0, 2; ret
END
for flags in '' '-z force-bti'; do
  # shellcheck disable=SC2086 # The flags are words.
  link_raw main main.o -T <(echo 'SECTIONS { .text 0x400000 : { *(.text) } .rodata : { *(.rodata) }
    .note.gnu.property : { *(.note.gnu.property) } .far 0x200000000 : { *(.far) } }') \
    $flags -z bti-report=none
  run ./main
done
