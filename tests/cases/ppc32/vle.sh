# VLE code is relocated as by GNU ld. No emulator runs it, so the rest is read by the disassembler.
# shellcheck source=../../support/scripts.sh
source "$TOP/tests/support/scripts.sh"
compile main.s -Wa,-mvle -fno-pie <<'EOF'
.section .text, "axv"
.globl _start, back, ahead, data, constant, low
_start: se_nop
back: se_b ahead; se_bc 1,0,ahead; e_bc 1,0,ahead; e_bl ahead
  .irp part, l, h, ha
  e_or2i 3,word@\part; e_add2is 4,word@\part; e_lis 5,word@\part
  e_or2i 3,data@sdarel@\part; e_add2is 4,constant@sdarel@\part
  .endr
  e_li 3,word@l
  .reloc ., R_PPC_VLE_ADDR20, twenty; e_li 3,0
  e_lwz 3,data@sda21(0); e_add16i 3,0,constant@sda21; e_add16i 3,0,data@sda21@l
  e_add16i 3,0,low@sda21; e_add16i 3,0,low-0x200@sda21; e_add16i 3,0,low@sda21@l
.section .text.ahead, "axv"
ahead: se_b back; e_bc 1,0,back; e_b back
.section .sdata, "aw"; .long 0; data: .long 1
.section .sdata2, "a"; .long 0; constant: .long 2
.section .PPC.EMB.sdata0, "a"; low: .long 3
EOF
cat >script.ld <<'EOF'
SECTIONS {
  .PPC.EMB.sdata0 0x100 : { *(.PPC.EMB.sdata0) }
  .text 0x20000 : { *(.text .text.*) }
  .sdata2 : { *(.sdata2) }
  .sdata 0x30000 : { *(.sdata) }
}
word = 0x1234abcd; twenty = -0x54321;
EOF
compile empty.s </dev/null
expect_gnu_image link_raw gnu_ld main.o empty.o -T script.ld
expect_count 18 . sort -u <(readelf -r main.o | awk '/R_PPC_VLE/ { print $3 }')
expect '\.text .*AXv' readelf -S ours

# GNU ld turns this load into an e_li of the address. A far call gets a thunk in VLE. A missing
# function's call is a no-op except in GNU ld's image.
compile more.s -Wa,-mvle -fno-pie <<'EOF'
.section .text, "axv"
.weak missing
  e_lwz 7,low@sda21(0); se_bl missing; e_bl missing; e_bl far
EOF
as_lld link_raw more more.o main.o -T script.ld --defsym=far=0x4000f002
code() { objdump -d --no-show-raw-insn "$1" | cut -sf2 | tr -s ' ' | paste -sd ';'; }
expect '^e_lwz r7,256\(0\);se_nop;e_nop;e_bl [0-9a-f]{5} ' code more
expect 'e_lis r12,16385;e_add16i r12,r12,-4094;mtctr r12;se_bctr' code more
link_raw more more.o main.o -T script.ld --defsym=far=0x4000f002 --pic-veneer
pattern='se_mflr r0;se_bl ([0-9a-f]+) [^;]*;mflr r12;mtlr r0;e_add2is r12,([0-9]+);e_add16i r12,r12,(-?[0-9]+);mtctr'
[[ $(code more) =~ $pattern ]]
expect_true "0x${BASH_REMATCH[1]} + (${BASH_REMATCH[2]} << 16) + ${BASH_REMATCH[3]} == 0x4000f002"
