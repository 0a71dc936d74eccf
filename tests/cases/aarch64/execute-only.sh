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

# The report names only the code that is linked and lacks the mark.
compile pure.s <<'END'
  .section .text.pure, "0x20000006"
  ret
END
link_raw pure.so -shared pure.o -z execute-only-report=error
warned link_raw main main.o pure.o -z execute-only-report=warning
expect_count 1 'is not marked as execute-only' messages
refused link_raw bad main.o -z execute-only-report=error
expect_message 'main\.o:\(\.text\): is not marked as execute-only'
compile unused.s <<<'unused: ret'
link_raw pure.so -shared unused.o --gc-sections -z execute-only-report=error
refused link_raw bad.so -shared unused.o -z execute-only-report=error
