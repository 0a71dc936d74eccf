# Under --gc-sections GNU ld drops an .eh_frame that is not under KEEP. skald gives the same image,
# unless the program has an unwinder, which could not work without the table.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile main.s <<<'.globl _start; _start: .cfi_startproc; nop; .cfi_endproc
  .section .text.unwinder, "ax"; .globl _Unwind_RaiseException; _Unwind_RaiseException: nop'
script_agrees main.o -u _start --gc-sections <<<'SECTIONS { .text : { *(.text*) } .eh_frame : { *(.eh_frame) } }'
expect_no FDE readelf --debug-dump=frames ours
link_raw ours main.o -u _Unwind_RaiseException --gc-sections -T script.ld
expect_count 1 FDE readelf --debug-dump=frames ours
