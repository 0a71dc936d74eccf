# Debug references to removed code become a marker without the addend: 1 where 0 would end a list.
compile main.c <<<'int main(void) { return 0; }'
compile debug.S <<'EOF'
.section .text.dead, "ax", %progbits
dead: .zero 16
.section .debug_info, "", %progbits
.dc.a dead + 8
.section .debug_ranges, "", %progbits
.dc.a dead, dead + 8
.section .debug_loc, "", %progbits
.dc.a dead, dead + 8
.section markers, "", %progbits
.dc.a 1, 1
EOF
link main -pie main.o debug.o -Wl,--gc-sections
run ./main
expect '^0+$' section_bytes main .debug_info
expect_equal "$(section_bytes main .debug_ranges)" "$(section_bytes debug.o markers)"
expect_equal "$(section_bytes main .debug_loc)" "$(section_bytes debug.o markers)"
