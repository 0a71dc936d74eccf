# Each checked field takes the ends of its range, and refuses what is beyond them or misaligned.
place=$((0x100000000))
link_with() { link_raw out field.o -Ttext="$(printf %x $place)" -e 0 --defsym "x=$1"; }

# field TYPE BASE LEAST ITS_BYTES GREATEST ITS_BYTES STEP
field() {
  printf '.reloc ., R_AMDGPU_%s, x\n.long 0\n' "$1" | compile field.s
  link_with $(($2 + $3))
  expect_equal "$(section_bytes out .text)" "$4"
  link_with $(($2 + $5))
  expect_equal "$(section_bytes out .text)" "$6"
  rm out
  for beyond in $(($3 - $7)) $(($5 + $7)); do
    refused link_with $(($2 + beyond))
    expect_message "field\\.o:\\(\\.text\\+0x0\\).*R_AMDGPU_$1\\b.*out of range"
  done
}
field ABS32 0 0 00000000 0xffffffff ffffffff 1
field REL32 $place -0x80000000 00000080 0x7fffffff ffffff7f 1
field REL16 $place -131068 00800000 131072 ff7f0000 4
refused link_with $((place + 6))
expect_message 'R_AMDGPU_REL16.*(align|multiple)'
