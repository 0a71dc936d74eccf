# --compress-sections chooses among the unloaded sections by name, and overrides
# --compress-debug-sections.
compile main.c -g <<<'int puts(const char *); int main(void) { puts("packed"); }'
seq 3000 >numbers
compile extra.s <<'EOF'
.section .extra, "", %progbits
.balign 16
/* musl's start files have too few names to be worth compressing. */
.irp number, 1, 2, 3, 4, 5, 6, 7, 8
a_name_that_repeats_\number:
.endr
.incbin "numbers"
.dc.a main
.section .extra_tiny, "", %progbits
.byte 1
.section .debug_large, "", %progbits
.incbin "numbers"
.dc.a main
EOF
# method FILE SECTION: ZLIB, ZSTD or nothing.
method() {
  readelf -t "$1" | awk -v name="$2" '/^ *\[ *[0-9]+\] / { is_in = $NF == name }
    is_in && /ZLIB|ZSTD/ { print substr($1, 1, 4) }'
}
unpacked() { readelf -z -x "$2" "$1" | grep 0x; }
link plain main.o extra.o

for name in zlib zstd; do
  link $name main.o extra.o -Wl,--compress-sections=".extra*=$name"
  expect_output packed ./$name
  expect_equal "$(method $name .extra)" ${name^^}
  expect "${name^^}, [0-9a-f]+, 16$" readelf -t $name
  expect_equal "$(method $name .extra_tiny)$(method $name .debug_large)" ''
  expect_equal "$(unpacked $name .extra)" "$(unpacked plain .extra)"
  link level main.o extra.o -Wl,--compress-sections=".extra=$name:9"
  expect_true "$(section_size level .extra) != $(section_size $name .extra)"
  expect_equal "$(unpacked level .extra)" "$(unpacked plain .extra)"
done

# The last that matches counts, wherever --compress-debug-sections stands.
link mixed main.o extra.o -Wl,--compress-sections='*=zlib',--compress-sections='*=none' \
  -Wl,--compress-sections='.debug_l?rge=zstd',--compress-debug-sections=zlib-gnu
expect_equal "$(method mixed .debug_large)" ZSTD
expect_count 1 'COMPRESSED|zdebug' readelf -t mixed
link mixed main.o extra.o -Wl,--compress-sections=.extra=zstd,--compress-debug-sections=zlib
expect_equal "$(method mixed .extra) $(method mixed .debug_large)" 'ZSTD ZLIB'

link_raw joined.o -r --compress-sections=.extra=zlib main.o extra.o
expect_equal "$(method joined.o .extra)" ZLIB
link again joined.o
expect_equal "$(unpacked again .extra | head -n 800)" "$(unpacked plain .extra | head -n 800)"

# The linker's own unloaded sections can be compressed too.
link indexed main.o -Wl,--gdb-index
link own main.o -Wl,--gdb-index,--compress-sections=.gdb_index=zlib
expect_equal "$(method own .gdb_index)" ZLIB
expect_equal "$(unpacked own .gdb_index)" "$(unpacked indexed .gdb_index)"
# The checker reads a symbol table only once it has been unpacked.
mkdir bare && ln -s "$BARE_LINKER" bare/ld
LINKER_DIRECTORY=$PWD/bare link symbols main.o extra.o -Wl,--compress-sections='.s[yt][mr]tab=zlib'
expect_equal "$(method symbols .symtab) $(method symbols .strtab)" 'ZLIB ZLIB'
eu-elfcompress -q -t none -n '.s*tab' symbols
check_output symbols
expect_equal "$(nm symbols)" "$(nm plain)"

refused link bad main.o -Wl,--compress-sections='.t*=zlib'
expect_message "section '.text' with the SHF_ALLOC flag cannot be compressed"
refused link bad main.o -Wl,--compress-sections=.shstrtab=zlib
expect_message 'cannot read .shstrtab'
refused link_raw bad -r extra.o --compress-sections='*.extra=zlib'
expect_message 'cannot read .rela?.extra'
for table in .symtab .strtab; do
  refused link_raw bad -r extra.o --compress-sections=$table=zlib
  expect_message "cannot read an object whose $table"
done
for value in .extra =zlib .extra=lz4 .extra=zlib: .extra=zstd:-1 .extra=zlib:10; do
  refused link_raw bad extra.o --compress-sections="$value"
  expect_message '--compress-sections: expected'
done
