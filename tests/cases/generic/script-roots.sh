# What --gc-sections keeps under a script, and where a program without ENTRY starts.
# needs: gcc
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
{
  for name in discarded indirect retained unloaded constructor dropped start; do
    echo ".section .text.$name, \"ax\"; .globl $name; $name: .long 0"
  done
  cat <<'EOF'
.section .rodata.version, "a"; .globl version; version: .long 7
.section .handlers, "aw"; .dc.a discarded, link
.section .marked.link, "aw"; link: .dc.a indirect
.section .marked, "awR"; .dc.a retained
.section .listing, ""; .dc.a unloaded
.section .init_array, "aw", %init_array; .dc.a constructor
EOF
} | compile a.s
kept() { nm "$1" | awk '$2 ~ /[TRD]/ { print $3 }' | sort | paste -sd ' '; }
write_script() {
  echo "SECTIONS { .text 0x10000 : { *(.text*) *(.rodata*) KEEP(*(.rodata.version)) } . = 0x20000; $1
    .listing 0 : { KEEP(*(.listing)) } /DISCARD/ : { KEEP(*(.handlers)) *(.marked*) } }" >script.ld
}
write_script ''
link_raw out a.o -T script.ld --gc-sections
expect_equal "$(kept out)" 'discarded indirect retained start unloaded version'
expect_no 'handlers|marked|init_array' readelf -S out
expect 'handlers.*under KEEP' "$LINKER" a.o -T script.ld --gc-sections --why-live=discarded
expect "Entry point.* $(printf %#x "$(symbol_address out start)")$" readelf -h out

# A group lives as a whole, even if the member under KEEP is discarded.
compile group.s <<'EOF'
.section .handlers, "awG", %progbits, bundle, comdat; .long 0
.section .text.sibling, "axG", %progbits, bundle, comdat; .globl sibling; sibling: .long 0
EOF
link_raw out a.o group.o -T script.ld --gc-sections
expect ' sibling$' nm out

# Constructors stay wherever something could find them, even without KEEP.
echo '{ local: *; };' >none.map
link_raw out.so -shared a.o -T script.ld --gc-sections --version-script none.map
expect ' constructor$' nm out.so
write_script '.init_array : { *(.init_array) }'
link_raw out a.o -T script.ld --gc-sections
expect ' constructor$' nm out

sections plain.s <<<'.text ax 4 4'
echo 'SECTIONS { .text 0x10000 : { *(.text) } }' >plain.ld
link_raw plain plain.o -T plain.ld
expect 'Entry point.* 0x10000$' readelf -h plain
warned link_raw plain plain.o -T plain.ld --gc-sections
expect_message 'left nothing to load'

# _start is a root, unless the program starts from a vector table.
compile crt0.s <<<$'.section .text.crt0, "ax"\n.globl _start\n_start: .long 0'
compile vectors.s <<<$'.section .vectors, "a"\n.dc.a plain_text'
echo 'SECTIONS { .text 0x10000 : { KEEP(*(.vectors)) *(.text*) } }' >firmware.ld
link_raw hosted plain.o crt0.o -T firmware.ld --gc-sections
expect_equal "$(kept hosted)" _start
link_raw firmware plain.o crt0.o vectors.o -T firmware.ld --gc-sections
expect_equal "$(kept firmware)" plain_text
expect 'Entry point.* 0x10000$' readelf -h firmware

# The end mark of an empty unwind table, as crtend.o has, would lie where the data's image goes.
compile crtend.s <<<$'.section .eh_frame, "a"\n.long 0'
link_raw firmware plain.o vectors.o crtend.o -T firmware.ld --gc-sections
expect_no eh_frame readelf -S firmware
