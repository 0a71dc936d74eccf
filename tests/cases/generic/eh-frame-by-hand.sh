# Frames may have 64-bit lengths, and may describe another object's code or an absolute address.
# needs: eh-frame c++ gcc
cat >middle.cc <<<'extern "C" void middle(void (*call)()) { call(); __asm__ volatile(""); }'
cxx -O1 -fPIC -ffunction-sections -fno-dwarf2-cfi-asm -S middle.cc
compile main.cc <<'EOF'
extern "C" void middle(void (*)());
int main() { try { middle([] { throw 7; }); } catch (int code) { return code != 7; } return 1; }
EOF

# The compiler's own frame, cut off from its function. Its labels become that object's symbols.
cut='/\.section\s+\.eh_frame/'
sed -E "$cut,\$d; s/^\.L(FB|FE|CFI)([0-9]+):/.globl at\1\2; .hidden at\1\2; at\1\2: &/" middle.s |
  compile code.s
offset_of() { echo $(($(symbol_address code.o "$1") - $(symbol_address code.o atFB0))); }
sed -En "$cut,\$p" middle.s | sed -E 's/\.LFB0-\./middle-./' >frame.txt
grep -oE '\.L(FB|FE|CFI)[0-9]+' frame.txt | sort -u | while read -r label; do
  echo "$label = $(offset_of "at${label#.L}")"
done | cat - frame.txt | compile frame.s
link_cxx apart main.o frame.o code.o -Wl,--gc-sections
run ./apart
link_raw partial.o -r frame.o
link_cxx again main.o partial.o code.o
run ./again

# It keeps nothing alive.
compile empty.c <<<'int main(void) { return 0; }'
link unused empty.o frame.o code.o -Wl,--gc-sections
expect_no middle nm unused

objects=(frame.o)
# Not every assembler can subtract the place from a number.
if [[ $TARGET == x86_64 ]]; then
  sed 's/middle-\./0x123400-./' frame.s | compile number.s
  objects+=(number.o)
fi
for object in "${objects[@]}"; do
  waiving eh-frame link_raw rom "$object" --defsym=middle=0x123400 -e middle --eh-frame-hdr
  expect 'FDE .* pc=0*123400\.\.' command readelf --debug-dump=frames rom
  expect 'initial_location: 0x123400$' llvm-readelf-22 --unwind rom
done

# After a 64-bit length, some tools expect a CIE pointer of four bytes, and some one of eight.
for pointer in 4byte 8byte; do
  sed -E "s/^\s*\.(long|4byte|word)\s+(\.LE[CF].*)/.4byte -1; .8byte \2/
    /^\.L(SCIE|ASFDE)[0-9]*:/{n; s/\.(long|4byte|word)/.$pointer/}" frame.s | compile long.s
  expect_count 2 '\.8byte \.LE' cat long.s
  link_cxx long main.o long.o code.o
  run ./long
done
