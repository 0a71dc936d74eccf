# A section that is both writable and executable gets pages of its own, and a warning names it.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile main.c <<'EOF'
extern volatile char patched[];
int main(void) { return patched[0]++ || patched[0] != 1; }
EOF
# The flags of the segment that holds a symbol, as readelf shows them.
permissions() {
  local address type start size flags
  address=$(symbol_address main "$1")
  while read -r type _ start _ _ size flags; do
    [[ $type != LOAD ]] || ((address < start || address >= start + size)) || echo "${flags% *}"
  done < <(readelf -l main)
}
for name in .text.patched .patched; do
  compile code.s -Wa,--no-warn <<<$'.section '$name$', "awx"\n.globl patched\npatched: .long 0'
  warned link main main.o code.o
  expect_message "code\.o:\($name\) makes .* both writable and executable"
  run ./main
  expect_equal "$(permissions main)" 'R E'
  expect_equal "$(permissions patched)" RWE
done
link main main.o code.o -Wl,--no-warn-rwx-segments
as_lld link_raw out -e 0 code.o

# What a script inserts is not moved away from its symbols.
sections table.s <<<$'.text ax 8 4\n.table aw 8 1'
echo 'SECTIONS { first = .; .table : { *(.table) } } INSERT AFTER .text' >insert.ld
link_raw out -e 0 table.o -T insert.ld
expect_equal "$(symbol_address out first)" "$(symbol_address out table_table)"

# A script's .text is read-only in firmware, and elsewhere as writable as its members.
sections a.s <<<$'.text ax 8 4\n.hooks aw 8 4'
echo 'SECTIONS { .text : { *(.text .hooks) } }' >script.ld
warned link_raw out -e 0 a.o -T script.ld
expect_message 'a\.o:\(\.hooks\) makes \.text both'
echo 'MEMORY { rom (rx!w) : o = 0, l = 4K }' >>script.ld
link_raw out -e 0 a.o -T script.ld
expect 'LOAD .* R E ' readelf -l out
