# Thunks keep the code after them aligned, even if its section claims no alignment. They go before a
# section whose end is out of reach, and never among the parts of .init.
llvm-mc-22 -triple=thumbv7a-linux-gnueabihf -filetype=obj -o main.o <<'END'
  .syntax unified
  .section .text.large, "ax"
  .globl _start
  .thumb_func
_start: movs r0, 0
  beq.w parts
  .skip 0x110000
  .section .init, "ax", %progbits, unique, 1
  .thumb_func
parts: adds r0, 1; bl distant
  .section .init, "ax", %progbits, unique, 2
  adds r0, 1; b.w small
  .section .text.small, "ax"
  .thumb_func
small: bl distant; b.w next; nop
  .section .text.next, "ax"
  .thumb_func
next: subs r0, 4; movs r7, 1; svc 0
  .section .far, "ax"
  .thumb_func
distant: adds r0, 1; bx lr
END
for alignment in '' 'SUBALIGN(2)'; do
  echo "SECTIONS { .text 0x10002 : $alignment { *(.text.large) *(.init) *(.text.*) }
    .far 0x8000000 : { *(.far) } }" >script.ld
  link_raw main main.o -T script.ld
  run ./main
  expect_true "$(symbol_address main parts.thunk) < $(symbol_address main _start)"
  expect_true "($(symbol_address main next) - $(symbol_address main small)) % 4 == 2"
done
