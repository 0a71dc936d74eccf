# A boot loader that relocates itself is a PIE which keeps its relocations and discards the other
# tables of the dynamic loader.
compile start.S <<'EOF'
.globl _start
_start: .long 0
.data
.balign 8
.dc.a _start
EOF
cat >boot.ld <<'EOF'
SECTIONS {
  .text : { *(.text*) }
  .data : { *(.data*) }
  .relocs : { *(.rel*) }
  /DISCARD/ : { *(.dynsym) *(.dynstr*) *(.dynamic*) *(.interp*) *(.gnu*) *(.hash) }
}
EOF
link_raw boot -pie --no-dynamic-linker -T boot.ld start.o
expect_no '\.dyn(sym|str|amic)' readelf -S boot
expect_count 1 'RELATIVE' readelf -r boot
