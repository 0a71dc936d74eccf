# Each kind of damage to an object is refused with the file's name.
compile good.c -fPIC <<<'int g(void); int f(void) { return g(); }'
link_raw good.so -shared good.o

# damaged OFFSET BYTES
damaged() {
  cp good.o damaged.o
  printf '%b' "$2" | dd of=damaged.o bs=1 seek="$1" conv=notrunc status=none
  refused link_raw out -shared damaged.o
  expect_message 'damaged\.o'
}
huge='\xf0\xff\xff\x7f'
headers=$(readelf -h good.o | awk '/Start of section headers/ { print $5 }')
text=$((headers + 64)) relocation_header=$((headers + 128))
relocation=$(section_offset good.o .rela.text)
symbols=$(section_offset good.o .symtab)
last_symbol=$((symbols + $(section_size good.o .symtab) - 24))

damaged 40 $huge                           # e_shoff
damaged 60 '\xf0\x7f'                      # e_shnum
damaged 62 '\xf0\x7f'                      # e_shstrndx
damaged $text $huge                        # sh_name
damaged $((text + 24)) $huge               # sh_offset
damaged $((text + 32)) $huge               # sh_size
damaged $((text + 48)) '\x03'              # sh_addralign
damaged $((relocation_header + 44)) $huge  # sh_info
damaged $((symbols + 4)) '\x03\0\x01'      # the null symbol, made that of a section
damaged $last_symbol $huge                 # st_name
damaged $((last_symbol + 6)) '\xf0\x7f'    # st_shndx
damaged "$relocation" $huge                # r_offset
damaged $((relocation + 8)) '\xee'         # the relocation's type
damaged $((relocation + 12)) $huge         # the relocation's symbol
damaged "$(section_offset good.o .eh_frame)" $huge # the first record's length
