# Damage that only takes a definition away is traced to its file.
compile start.s <<<'.globl _start; _start: call wanted'
compile wanted.s <<<'.globl wanted; wanted: ret'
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

zero wanted.o $(($(section_offset wanted.o .symtab) + $(section_size wanted.o .symtab) - 24))
refused link_raw out -nostdlib start.o wanted.o
expect_message 'wanted\.o holds the name, but no symbol'

headers=$(readelf -h libwanted.so | awk '/Start of section headers/ { print $5 }')
index=$(readelf -S libwanted.so | sed -n 's/^ *\[ *\([0-9]*\)\] \.dynsym .*/\1/p')
zero libwanted.so $((headers + 64 * index + 4)) # sh_type
refused link_raw out -nostdlib start.o libwanted.so
expect_message 'libwanted\.so: damaged file'

# A mere reference is no trace.
refused link_raw out -nostdlib start.o other.o
expect_no damaged messages
