# --emit-relocs changes nothing that is loaded, and its relocations tell where each pointer leads.
# needs: libc
for name in one two; do
  compile $name.c -fPIC -g -O1 -DNAME=$name <<'EOF'
int puts(const char *);
static int own[4] = {1};
extern int main();
void *NAME[] = {&own[2], "a string that both have", main};
EOF
done
compile main.c <<'EOF'
extern void *one[], *two[];
int main(void) { return one[0] == two[0] || one[1] != two[1] || one[2] != main; }
EOF
link plain -no-pie main.o one.o two.o -Wl,--build-id=none
link main -no-pie main.o one.o two.o -Wl,--build-id=none,--emit-relocs,-x
run ./main
for name in .text .data $(! has eh-frame || echo .eh_frame); do
  expect_equal "$(section_bytes main "$name")" "$(section_bytes plain "$name")"
done
for name in text data debug_info; do
  expect " \.rela?\.$name +RELA? " readelf -S main
done
if has eh-frame; then expect ' \.rela?\.eh_frame +RELA? ' readelf -S main; fi

# relocation_at ADDRESS: its symbol's value, then its addend if the target writes one.
relocation_at() {
  readelf -r main | awk -v at="$(printf "%0$((2 * WORD_SIZE))x" "$1")" '$1 == at { print $4, $7 }'
}
table=$(symbol_address main two)
for index in 0 1 2; do
  read -r value addend <<<"$(relocation_at $((table + index * WORD_SIZE)))"
  pointer=$(od -An -tu"$WORD_SIZE" -N "$WORD_SIZE" --endian="$(readelf -h main | grep -oE 'little|big')" \
    -j $(($(section_offset main .data) + table - $(section_address main .data) + index * WORD_SIZE)) main)
  if [[ $addend ]]; then
    expect_true "0x$value + 0x$addend == $pointer"
  else
    expect_true "$pointer - 0x$value >= 0 && $pointer - 0x$value < 256"
  fi
done
