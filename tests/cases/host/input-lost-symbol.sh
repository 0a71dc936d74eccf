# Damage that only takes a definition away is traced to its file.
compile start.s <<<'.globl _start; _start: call wanted'
compile wanted.s <<<'.globl wanted; wanted: ret; .size wanted, 1'
compile other.s <<<'.globl other; other: ret'
archive libboth.a wanted.o other.o
echo 'V1 { wanted; };' >versions
link_raw libwanted.so -shared wanted.o --version-script=versions

# zero FILE OFFSET: four bytes.
zero() { dd if=/dev/zero of="$1" bs=1 seek="$2" count=4 conv=notrunc status=none; }

head -c "$(grep -abo wanted.o/ libboth.a | cut -d: -f1)" libboth.a >libcut.a
refused link_raw out -nostdlib start.o libcut.a
expect_message 'libcut\.a: damaged archive: .* no members'

zero libboth.a "$(grep -abo -m1 $'\177ELF' libboth.a | awk -F: 'NR == 1 { print $1 }')"
refused link_raw out -nostdlib start.o libboth.a
expect_message 'libboth\.a lists it in its index, but has no member'

last=$(($(section_size wanted.o .symtab) - 24))
cp wanted.o homeless.o
printf '\0\0' | overwrite homeless.o .symtab $((last + 6)) # st_shndx
refused link_raw out -nostdlib start.o homeless.o
expect_message 'homeless\.o gives it a size, but no section'

cp wanted.o crossed.o
dd if=wanted.o of=crossed.o bs=1 skip=62 seek=$(($(section_header wanted.o .symtab) + 40)) count=2 \
  conv=notrunc status=none # e_shstrndx into sh_link
refused link_raw out -nostdlib start.o crossed.o
expect_message 'crossed\.o holds the name, but no symbol'

cp wanted.o retyped.o
printf '\3' | dd of=retyped.o bs=1 seek=16 conv=notrunc status=none # e_type
refused link_raw out -nostdlib start.o retyped.o
expect_message 'retyped\.o is marked as a shared library, but has no dynamic symbols'

zero wanted.o $(($(section_offset wanted.o .symtab) + last))
refused link_raw out -nostdlib start.o wanted.o
expect_message 'wanted\.o holds the name, but no symbol'

cp libwanted.so libblank.so
for section in .dynsym .dynstr; do
  head -c "$(section_size libblank.so $section)" /dev/zero | overwrite libblank.so $section 0
done
refused link_raw out -nostdlib start.o libblank.so --allow-shlib-undefined
expect_message 'libblank\.so has symbols without names'

zero libwanted.so $(($(section_header libwanted.so .dynsym) + 4)) # sh_type
refused link_raw out -nostdlib start.o libwanted.so
expect_message 'libwanted\.so: damaged file'

# A mere reference is no trace.
refused link_raw out -nostdlib start.o other.o
expect_no damaged messages
