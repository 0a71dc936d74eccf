# At both ends of its range, a branch gets the bytes that the assembler gives it within a section.
# Each row has the instruction set, the instruction, and distances from it.
branches='arm b -0x1fffff8 0x2000004
arm blne -0x1fffff8 0x2000004
arm bl -0x1fffff8 0x2000004
thumb bl -0xfffffc 0x1000002 0x555558 -0x555552
thumb b.w -0xfffffc 0x1000002
thumb bne.w -0xffffc 0x100002 0x55558 -0x55552
thumb b.n -0x7fc 0x802
thumb bne.n -0xfc 0x102'
resolved='' relocated='' symbols=() count=0
while read -r set instruction distances; do
  for distance in $distances; do
    count=$((count + 1))
    resolved+=".$set; .balign 4; $instruction . + $distance"$'\n'
    relocated+=".$set; .balign 4; $instruction to$count"$'\n'
    symbols+=(--defsym "to$count=$((0x4000000 + 4 * (count - 1) + distance))")
  done
done <<<"$branches"
compile resolved.s <<<".syntax unified; $resolved"
compile main.s <<<".syntax unified; $relocated"
expect_count $count R_ARM_ readelf -r main.o
link_raw main main.o -e 0 -Ttext=0x4000000 "${symbols[@]}"
expect_equal "$(section_bytes main .text)" "$(section_bytes resolved.o .text)"

# Assemblers give these a relocation only for another section.
for row in 'bf 1f,:0xff00' 'bf 1f,:0x56' 'bfl 1f,:0x3aaaa' 'bfcsel 1f,:0x7aa'; do
  instruction=${row%:*} rest=''
  [[ $instruction != bfcsel* ]] || rest=', 2f, eq'
  code=".syntax unified; .thumb; $instruction to $rest; nop; 1: nop; 2: nop"
  compile resolved.s -march=armv8.1-m.main+fp <<<"$code; .org ${row#*:}; to:"
  compile main.s -march=armv8.1-m.main+fp <<<"$code"
  link_raw main main.o -e 0 -Ttext=0x100000 --defsym "to=0x100000+${row#*:}"
  expect "^$(section_bytes main .text)" section_bytes resolved.o .text
done
