# Instructions work in a section whose author gave it no flags, and it survives garbage collection.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
echo 'SECTIONS { .text 0x10000 : { *(.reset) *(.text) } .data 0x20000 : { *(.data) } }
  ENTRY(first) first = ADDR(.text);' >script.ld
for relaxation in -mrelax -mno-relax; do
  assemble main.s $relaxation <<'END'
  .section .reset
  lla a0, status; tail leave
  .text
leave: lw a0, (a0); exit
  .data
  .word 1
status: .word 0
END
  link_raw main main.o -T script.ld --gc-sections
  run ./main
  as_lld link_raw main main.o -T script.ld
  run ./main
done
