# An MRI script, given with -c, loads files, places sections and defines symbols.
compile start.s <<'EOF'
  .globl _start
_start:
  mov $bias, %edi
  add first(%rip), %edi
  add second(%rip), %edi
  sub $42, %edi
  mov $60, %eax
  syscall
EOF
compile tables.s <<'EOF'
  .globl first, second
  .section one, "a"
first: .long 10
  .section "2", "a"
second: .long 20
  .section last, "a"
  .byte 1
  .section spare, "a"
  .byte 2
EOF
cat >link.mri <<'EOF'
* Keywords come in either case.
CHIP 68000, 1
name main

LOAD start.o, tables.o ; and a comment
base $400000
SECT spare, 600000h
sect table = 0x500000 * and another
ALIAS table, one
alias table, 2
ALIGN last = 256
ORDER .text, table last
PUBLIC half 6
public bias = # The line goes on.
  half + half
END
EOF
"$LINKER" "${LINKER_FLAGS[@]}" -c link.mri
run ./main
expect_equal "$(section_address main .text)" $((0x400000))
expect_equal "$(symbol_address main first) $(symbol_address main second)" "$((0x500000)) $((0x500004))"
expect_equal "$(section_address main last) $(section_address main spare)" "$((0x500100)) $((0x600000))"

{ printf '\xef\xbb\xbf' && sed 's/$/\r/' link.mri && printf 'LIST all of it'; } >saved.mri
link_raw saved --mri-script=saved.mri >map
cmp main saved
expect '^table +0x0*500000' cat map

# A section that ABSOLUTE leaves out keeps its address, but has no contents.
echo 'ABSOLUTE .text, table, last' | cat link.mri - >some.mri
link_raw some -c some.mri
run ./some
expect 'spare +NOBITS +0*600000' readelf -S some

rejects() {
  printf '* A comment\n%s\nEND\n' "$1" >bad.mri
  refused link_raw bad start.o -c bad.mri
  expect_message "bad\.mri:2:.*$2"
}
rejects 'SECTIONS {}' "expected an MRI command, but found 'SECTIONS'"
rejects 'SECT .text' 'expected an expression'
rejects 'BASE 1 2' 'expected the end of the line'
rejects 'ORDER .text,' 'expected a section'
rejects 'FORMAT IEEE' 'the only FORMAT is S'

echo 'FORMAT S' | cat - link.mri >records.mri
waiving elf link_raw records -c records.mri
expect '^S804400000BB' cat records
