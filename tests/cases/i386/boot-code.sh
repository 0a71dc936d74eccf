# The 8- and 16-bit types of real-mode code, with their addends at the place.
compile boot.s <<'EOF'
.code16
.globl _start
_start:
  mov $message + 2, %si
  mov $count - 1, %cl
  call far_away
  .byte 0xeb; .byte nearby - . - 1
EOF
# with OUTPUT MESSAGE COUNT DISTANCE
with() {
  link_raw "$1" boot.o --defsym=message="$2" --defsym=count="$3" --defsym=nearby=_start-"$4" \
    --defsym=far_away=_start+0xf000
}
with boot 0xfffd 256 0x76
expect_equal "$(section_bytes boot .text)" beffffb1ffe8f8efeb80

refused with refused 0xfffe 256 0x76
expect_message 'boot\.o' R_386_16
refused with refused 0xfffd 257 0x76
expect_message 'R_386_8\b'
refused with refused 0xfffd 256 0x77
expect_message R_386_PC8
