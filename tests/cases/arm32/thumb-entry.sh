# --thumb-entry starts in Thumb state at a plain label, which may be marked as execute-only.
compile main.s <<'END'
  .syntax unified
  .thumb
  .globl begin, _start
_start: udf 0
  .section .text.begin, "0x20000006"
begin: movs r0, 0; movs r7, 1; svc 0
END
link_raw main main.o --thumb-entry=begin -e _start --gc-sections -z execute-only-report=error
run ./main
refused link_raw bad main.o -z execute-only-report=error
expect_message 'main\.o:\(\.text\): is not marked as execute-only'
