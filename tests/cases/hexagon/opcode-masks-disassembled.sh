# Any word that the disassembler shows with an extended operand shows the linked value there.
# shellcheck source=../../support/hexagon.sh
source "$TOP/tests/support/hexagon.sh"
awk 'BEGIN {
  srand(1)
  for (i = 0; i < 6000; i++)
    printf ".word 0x01235159\n.half %d, %d\n", int(rand() * 16384) + (i % 8 ? 49152 : 0), rand() * 65536
}' | compile random.s
# The extender above is for 0x12345640. Branches and loops have types of their own.
objdump -d random.o | awk '/##0x123456[4-7][0-9a-f]([^0-9a-f]|$)/ && !/jump|call|loop/ { print $6 }' >words
count=$(wc -l <words)
expect_true "$count > 500"

# The relocations come from one instruction, and are then applied to the random ones.
sed 's/.*/r0 = ##x/' words | compile symbolic.s
printf '%b' "$(sed -E 's/(..)(..)(..)(..)/\\x00\\x40\\x00\\x00\\x\4\\x\3\\x\2\\x\1/' words | tr -d '\n')" |
  overwrite symbolic.o .text 0
for value in 0x12345655 0x1234566a 0x12345673 0x1234564f; do
  link_raw out symbolic.o --defsym x=$value -e 0
  expect_count "$count" "##$value\\b" objdump -d out
done
