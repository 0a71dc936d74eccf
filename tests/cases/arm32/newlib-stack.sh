# newlib's start-up code puts the stack at __stack, or else at 0x80000. With GNU ld's layout this
# program ends below that, so it must not lie across the stack here.
compile start.s <<'EOF'
.globl _start
_start: nop
.weak __stack
.long __stack, _stack, end, __persistent_start, __persistent_end
.section .persistent, "aw"
kept: .long 1
.bss
.zero 400 * 1024
EOF
at() { symbol_address out "$1"; }
link_raw out start.o
expect_true "$(at __stack) >= $(at end) + 0x78000 && $(at __stack) % 8 == 0"
expect_equal "$(at _stack)" "$(at __stack)"
expect_equal "$(at __persistent_start) $(at __persistent_end)" "$(at kept) $(($(at kept) + 4))"

link_raw out start.o -Ttext=0x8000
expect_true "$(at __stack) >= $(at end) + 0x10000"
link_raw out start.o -Ttext=0x20000000
expect_equal "$(at __stack)" $((0x80000))
