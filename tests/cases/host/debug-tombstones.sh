# -z dead-reloc-in-nonalloc chooses what a reference to removed code becomes.
compile start.s <"$TOP/tests/support/exit.s"
compile unit.s <<'EOF'
.section .text.dead, "ax"
dead: ret
.irp name, .debug_info, .debug_ranges, .debug_loc, other
  .section \name, "", @progbits
  .quad dead + 8
  .long dead + 8
.endr
EOF
link_raw out start.o unit.o --gc-sections -z 'dead-reloc-in-nonalloc=.debug_[ir]*=0xffffffffffffffff' \
  -z dead-reloc-in-nonalloc=.debug_ranges=42 -z dead-reloc-in-nonalloc=other=7
expect_equal "$(section_bytes out .debug_info)" ffffffffffffffffffffffff
expect_equal "$(section_bytes out .debug_ranges)" 2a000000000000002a000000
expect_equal "$(section_bytes out .debug_loc)" 010000000000000001000000
expect_equal "$(section_bytes out other)" 070000000000000007000000
refused link_raw bad start.o -z dead-reloc-in-nonalloc=other=-1
expect_message 'expected GLOB=NUMBER'

# The index still knows what is dead.
compile main.c -g -ffunction-sections <<<'int dead(void) { return 1; } int main(void) { return 0; }'
link usual main.o -Wl,--gc-sections,--gdb-index
link main main.o -Wl,--gc-sections,--gdb-index,-z,'dead-reloc-in-nonalloc=*=0xffffffffffffffff'
run ./main
expect_equal "$(section_bytes main .gdb_index)" "$(section_bytes usual .gdb_index)"
