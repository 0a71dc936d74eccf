# Where GNU ld's image would not work, or it makes none, skald's is right instead.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
echo 'SECTIONS { .text 0x10000 : { *(.text*) } .ram 0x20000000 : { *(.ram) } }' >board.ld
# program CPU CODE: `far` exits with 7, and 2 bytes on with 9.
program() {
  compile main.s <<END
  .syntax unified; .cpu $1; .thumb
  .macro function name; .globl \name; .thumb_func; \name:
  .endm
  .section .ram, "ax"
  .globl label
label: function far; b 1f; movs r0, 9; b 2f
1: movs r0, 7
2: movs r7, 1; svc 0
  $2
END
  link_raw main main.o -T board.ld
}
expect_status() { expect_equal "$(run ./main || echo $?)" "$1"; }

# GNU ld's stub forgets the addend.
program cortex-m3 '.text; function _start; bl far + 2'
expect_status 9
# It takes a label without a type for ARM code.
program cortex-m3 '.text; function _start; bl label'
expect_status 7
expect_no '[$]a' readelf -s main
# Its island is out of a conditional branch's reach.
program cortex-m3 '.text; function _start; cmp r0, r0; beq.w far
  .section .text.large, "ax"; .space 0x200000'
expect_status 7
fails gnu_ld main.o -T board.ld -o theirs
# It puts a stub with an address off a word's boundary, after one for execute-only code.
program cortex-m3 '.section .text.pure, "0x20000006"; bl far; bl a; bl b; bl c
  .text; function _start; bl far
  .section .ram; function a; function b; function c; nop'
expect_status 7
# It gives execute-only code for Armv6-M a stub that reads its own bytes.
program cortex-m0 '.section .text.pure, "0x20000006"; function _start; bl far'
expect_status 7
expect_no '[$]d' readelf -s main
# It can put an island between the pieces of .init.
compile end.s <<<'.syntax unified; .cpu cortex-m3; .thumb; .section .init, "ax"
  .fill 40, 2, 0xbf00; movs r0, 5; movs r7, 1; svc 0; .section .after, "ax"; nop'
program cortex-m3 '.section .init, "ax"; function _start; b 1f; bl far; 1: .fill 20, 2, 0xbf00'
echo 'SECTIONS { .text 0x10000 : { *(.init) *(.text) *(.after) } .ram 0x20000000 : { *(.ram) } }' >board.ld
link_raw main main.o end.o -T board.ld --stub-group-size=64
expect_status 5

# It sorts .ARM.exidx by where the code is stored, and the unwinder searches by where it runs.
compile main.s <<<'.section .fast, "ax"; .fnstart; .save {r4}; nop; .fnend
  .text; .fnstart; .cantunwind; nop; .fnend; .globl __aeabi_unwind_cpp_pr0; __aeabi_unwind_cpp_pr0:'
echo 'SECTIONS { .text 0x8000000 : { *(.text) } .ARM.exidx : { *(.ARM.exidx*) }
  .fast 0 : AT(0x8001000) { *(.fast) } }' >board.ld
link_raw main main.o -e 0 -T board.ld
expect_equal "$(readelf -u main | grep -o '^0x[0-9a-f]*' | paste -sd ' ')" '0x0 0x8000000'

# It gives one stub to two files' local, absolute symbols that have the same index.
for n in 1 2; do
  compile rom$n.s <<<".syntax unified; .cpu cortex-m3; .thumb; .type rom, %function; bl rom
    .set rom, 0x1fff0${n}01"
done
link_raw main rom1.o rom2.o -e 0 -T board.ld
expect '\.word\s+0x1fff0101' objdump -d main
expect '\.word\s+0x1fff0201' objdump -d main
