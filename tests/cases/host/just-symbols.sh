# --just-symbols and -R take the addresses of a program that is already in memory.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile rom.s <<'EOF'
.globl routine, patched, table
routine: nop
patched: nop
private: nop
.data
table: .long _end
EOF
compile patch.s <<<$'.globl patched\npatched: call routine\n.data\n.quad table, patched'
link_raw rom -e 0 rom.o -Ttext=0x10000 -Tdata=0x20000
echo 'SECTIONS { .text 0x30000 : { *(.text) } .data : { *(.data) } }' >script.ld
# Of two definitions the first counts, and the second is no error.
agrees_with_gnu_ld -T script.ld patch.o --just-symbols=rom
expect_equal "$(symbol_address ours patched)" $((0x30000))
agrees_with_gnu_ld -T script.ld -R rom patch.o
expect_equal "$(symbol_address ours patched)" $((0x10001))
agrees_with_gnu_ld -T script.ld patch.o -R rom.o

compile heap.s <<<$'.data\n.quad _end'
link_raw heap -e 0 heap.o -R rom
expect_true "$(symbol_address heap _end) == $(section_address heap .data) + 8"

compile nosy.s <<<'call private'
refused link_raw bad -e 0 nosy.o -R rom
expect_message 'undefined symbol: private'
refused link_raw bad -e 0 patch.o --just-symbols=script.ld
expect_message 'script\.ld: .*--just-symbols'
head -c 100 rom >short
refused link_raw bad -e 0 patch.o -R short
expect_message 'short: damaged'
