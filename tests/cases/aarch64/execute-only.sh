# --execute-only leaves the code's segment unreadable, and refuses one that also holds data.
compile main.s <<'END'
  .globl _start
_start: adrp x0, status; ldr w0, [x0, :lo12:status]; mov x8, 93; svc 0
  .section .rodata
  .balign 4
status: .long 0
END
link_raw main main.o --execute-only
expect 'LOAD .*   E 0x' readelf -l main
run ./main
refused link_raw bad main.o --execute-only --no-rosegment
expect_message '--execute-only: .*shares'
