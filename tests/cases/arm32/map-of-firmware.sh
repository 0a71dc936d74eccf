# The map of a microcontroller's image is GNU ld's, line for line.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
# thumb NAME <<BODY: one global function.
thumb() {
  {
    printf '.syntax unified\n.arch armv7-m\n.thumb\n.section .text.%s, "ax"\n.balign 4\n' "$1"
    printf '.globl %s\n.thumb_func\n%s:\n' "$1" "$1"
    cat
  } | compile "$1.s"
}
thumb reset <<'EOF'
bl first
bl second
.long hello, alias, shared, zeros
.section .rodata.str1.1, "aMS", %progbits, 1
hello: .asciz "hello"
.asciz "hello"
.section .rodata.shared, "aG", %progbits, shared, comdat
.weak shared
shared: .byte 1
.section .unwanted, "a"
.byte 2
.comm zeros, 6, 4
EOF
thumb first <<'EOF'
bl second
.long hello, shared
.section .rodata.str1.1, "aMS", %progbits, 1
hello: .asciz "hello"
.section .rodata.shared, "aG", %progbits, shared, comdat
.weak shared
shared: .byte 1
EOF
thumb second <<<$'.long count\n.data\ncount: .byte 3'
archive libfirst.a first.o
archive libsecond.a second.o
cat >script.ld <<'EOF'
MEMORY { FLASH (rx) : o = 0x8000000, l = 4K  RAM (rw) : o = 0x20000000, l = 4K }
stack = DEFINED(stack) ? stack : 2 * 1K;
SECTIONS {
  .text : { LONG(stack + 4) KEEP (*( SORT(.text.*) )) *(EXCLUDE_FILE(*a.o *b.o) .text) } >FLASH
  .rodata : { *(.rodata.shared) . = ALIGN(4); *(.rodata.str*) } >FLASH
  /DISCARD/ : { *(.unwanted .note.*) }
  .data : { *(.data) } >RAM AT>FLASH
  .empty : { PROVIDE(unused = .); } >RAM
  .bss : { *(.bss) *(COMMON) . = (. + 7) & ~7; } >RAM
  alias = second;
  ASSERT(SIZEOF(.bss) < stack, "no room")
}
EOF
inputs=(-e reset reset.o --start-group libsecond.a libfirst.a --end-group libsecond.a -T script.ld)
gnu_ld -o out "${inputs[@]}" -Map theirs.map --cref
link_raw out "${inputs[@]}" -Map ours.map --cref

# Less what is not loaded, and GNU ld's empty sections for stubs and tables.
essence() {
  sed '/^OUTPUT(/,/^Cross/{//!d}' "$1" |
    grep -vE '^ ?\.(glue_7|vfp11|v4_bx|iplt|igot|rel\.|note\.GNU-stack)|^$|^ +0x0+ +0x0 '
}
diff <(essence theirs.map) <(essence ours.map) >differences || fail "$(<differences)"

# A thunk has a line of its own, so that its bytes count for no object.
sed -i 's/  .data : {/& *(.far)/' script.ld
thumb caller <<<$'bl far\n.section .far, "ax"\n.globl far\n.thumb_func\nfar: bx lr'
link_raw out caller.o "${inputs[@]}" -Map thunks.map
expect '^ \.text\.caller +0x0800.... +0x4 caller\.o$' cat thunks.map
grep -A1 ' linker stubs$' thunks.map >stubs
read -r addr name < <(tail -n 1 stubs)
expect_equal "$((addr | 1))" "$(symbol_address out "$name")"
expect " $addr +0x[1-9a-f]+ linker stubs$" cat stubs
