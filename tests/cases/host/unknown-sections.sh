# Sections that need a merge which skald lacks are joined with a warning, or refused if ELF says so.
compile start.s <"$TOP/tests/support/exit.s"
for section in '.ctf, "", @progbits' '.BTF, "", @progbits' '.new, "a", @0x6ffffff0' \
  '.new, "", @0x7000007f'; do
  compile one.s <<<".section $section; .byte 1"
  cp one.o two.o
  link_raw out start.o one.o
  warned link_raw out start.o one.o two.o two.o
  expect_count 1 "two\.o:\(${section%%,*}\): skald cannot merge .* after one\.o" messages
  expect_equal "$(section_bytes out "${section%%,*}")" 010101
  as_lld link_raw out start.o one.o two.o --fatal-warnings
done
echo 'SECTIONS { /DISCARD/ : { *(.new) } } INSERT AFTER .text;' >discard.ld
link_raw out start.o one.o two.o -T discard.ld

# These formats are made to be joined, and the last type is an application's own.
for section in '.debug_names, "", @progbits' '.map, "", @0x6fff4c0a' '.own, "", @0x80000000'; do
  compile one.s <<<".section $section; .byte 1"
  link_raw out start.o one.o one.o
done

for section in '.new, "a", @0x1234' '.new, "0x102", @0x6ffffff0'; do
  compile one.s <<<".section $section; .byte 1"
  refused link_raw bad start.o one.o
  expect_message "one\.o:\(\.new\): the section's type, ${section##*@}, is unknown"
done
