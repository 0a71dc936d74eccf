# Code that overfills its region before relaxation stays there after all, if there is no room for
# it elsewhere and it fits once it has shrunk.
compile a.s <<'EOF'
.section .text.start, "ax"
.globl _start
_start: .rept 8; call nothing; .endr
  li a0, 0
  li a7, 93
  ecall
.section .text.nothing, "ax"
nothing: ret
EOF
# spill SECOND_LENGTH
spill() {
  echo "MEMORY { first : o = 0x10000, l = 48  second : o = 0x20000, l = $1 }
    SECTIONS { .first : { *(.text*) } >first  .second : { *(.text*) } >second }" >script.ld
  link_raw out -T script.ld a.o --enable-non-contiguous-regions
  run ./out
}
spill 4K
expect_equal "$(symbol_address out _start)" $((0x20000))
spill 8
expect_equal "$(symbol_address out _start)" $((0x10000))
