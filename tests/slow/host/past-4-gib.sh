# Inputs, outputs, debug sections and archives may pass 4 GiB. The inputs are sparse files, but each
# output needs that much disk.
huge=$(((1 << 32) + 4096))

# enlarge OBJECT SECTION: moves the section to a hole of that size at the end of the file.
enlarge() {
  local header end
  header=$(section_header "$1" "$2")
  end=$(stat -c %s "$1")
  python3 -c "import struct, sys; sys.stdout.buffer.write(struct.pack('<QQ', $end, $huge))" |
    dd of="$1" bs=1 seek=$((header + 24)) conv=notrunc status=none
  truncate -s +$huge "$1"
}

compile table.s <<<'.section .ldata, "awl"; .byte 0'
enlarge table.o .ldata
compile far.c -mcmodel=large -fPIC <<'EOF'
__attribute__((section(".ldata"))) const char *far = "far";
int puts(const char *);
int main(void) { return puts(far) < 0; }
EOF
link program table.o far.o -Wl,--build-id
expect_true "$(symbol_address program far) > huge && $(section_offset program .symtab) > huge"
expect_output far ./program
rm program

compile start.s <"$TOP/tests/support/exit.s"
compile debug.s <<<'.section .debug_info; .byte 0'
enlarge debug.o .debug_info
compile dwarf64.s <<<'.section .debug_info; unit: .byte 1; .section .debug_aranges; .quad unit'
link_raw program start.o debug.o dwarf64.o
expect_equal "$(section_size program .debug_info)" $((huge + 1))
expect_equal "$(section_bytes program .debug_aranges)" 0010000001000000
run ./program
rm program
compile dwarf32.s <<<'.section .debug_info; unit: .byte 1; .section .debug_aranges; .long unit'
refused link_raw program start.o debug.o dwarf32.o
expect_message 'dwarf32\.o.*32-bit DWARF ends at 4 GiB.*-gdwarf64'

# A 64-bit index, which leads past an unused member to start.o.
member() { printf '%-48s%-10s`\n' "$1" "$2"; }
padded_size=$((($(stat -c %s debug.o) + 1) / 2 * 2))
{
  echo '!<arch>' && member /SYM64/ 24
  python3 -c "import struct, sys
sys.stdout.buffer.write(struct.pack('>QQ8s', 1, 8 + 84 + 60 + $padded_size, b'_start'))"
  member debug.o/ $padded_size && head -c $((padded_size - huge)) debug.o
} >wide.a
truncate -s +$huge wide.a
{ member start.o/ "$(stat -c %s start.o)" && cat start.o; } >>wide.a
expect '_start in start\.o' llvm-nm-22 --quiet --print-armap wide.a
link_raw program -u _start wide.a
run ./program

compile narrow.s -m32 <<<'.section .debug_info; .byte 0'
echo 'SECTIONS { .debug_info 0 : { *(.debug_info) . += 0xf0000000; }
  .debug_line 0 : { BYTE(0) . += 0xf0000000; } }' >narrow.ld
refused link_raw narrow -e 0 narrow.o -T narrow.ld
expect_message 'larger than the limit of 2\^32 bytes'
