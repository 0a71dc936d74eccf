# Each type that needs no slot stores what GNU ld does, for values on both sides of every carry.
# The instructions are addi, lxv, paddi and a branch, with other bits in their fields.
instruction_for() {
  case $1 in
  *LO_DS) echo 0xf4630001 ;;
  *_DS) echo 0xe8630002 ;;
  *D34* | *REL34 | *28) echo 0x06000000, 0x38630000 ;;
  *) echo 0x38630000, 0x60000000 ;;
  esac
}
place() { for type in "${@:2}"; do echo ".p2align 3; .reloc ., R_PPC64_$type, $1; .long $(instruction_for "$type")"; done; }
uppers=(HIGH HIGHA HIGHER HIGHERA HIGHEST HIGHESTA) uppers34=(HIGHER34 HIGHERA34 HIGHEST34 HIGHESTA34)
{
  echo '.abiversion 2; .globl _start; _start:'
  for value in huge huge+0x8000 huge+0x1ffff8000; do
    place $value {ADDR,REL,UADDR}64 D34_{LO,HI30,HA30} ADDR16_LO{,_DS} "${uppers[@]/#/ADDR16_}" "${uppers34[@]/#/ADDR16_}" \
      "${uppers[@]/#/REL16_}" "${uppers34[@]/#/REL16_}"
  done
  for value in data data+0x8000; do
    place $value {ADDR,UADDR,REL}32 {ADDR16,REL16,TOC16,SECTOFF}_{LO,HI,HA} {TOC16,SECTOFF}_LO_DS REL16DX_HA D34 PCREL{28,34}
  done
  place small {ADDR,UADDR}16 ADDR16_DS ADDR14 ADDR24 D28
  place _start REL16 REL14 REL24
  place data SECTOFF{,_DS}
  place near_toc TOC16{,_DS}
  for model in TPREL DTPREL; do
    place local ${model}16{,_DS}
    for value in local local+0x12345670; do place $value ${model}{34,64} ${model}16_{LO,HI,HA,LO_DS} "${uppers[@]/#/${model}16_}"; done
  done
  echo '.section .toc, "aw"; .quad 0; .data; .skip 16; data: .section .tbss, "awT", @nobits; .skip 16; local: .skip 8'
} | compile fields.s
cat >fields.ld <<'EOF'
SECTIONS {
  .text 0x10000000 : { *(.text) }
  .tbss 0x10010000 : { *(.tbss) }
  .got 0x10020000 : { *(.got .toc) }
  near_toc = ADDR(.got) + 0x1230;
  .data 0x12340000 : { *(.data) }
}
EOF
arguments=(fields.o -T fields.ld --no-toc-optimize '--defsym='{huge=0x1237ffffffff7ff0,small=-0x1230})
link_raw ours "${arguments[@]}"
binutil ld.bfd -o theirs "${arguments[@]}" --no-tls-optimize
diff <(objdump -s -j .text theirs | tail -n +3) <(objdump -s -j .text ours | tail -n +3)

compile wrong.s <<'EOF'
.abiversion 2; .machine power10; .globl _start
_start: lis 3,high@ha; lis 3,high@h; ld 3,odd@l(3); lxv 3,odd+2@l(3); pla 3,higher@pcrel
EOF
refused link_raw bad wrong.o --defsym={high=0x7fff8000,odd=6,higher=0x400000000}
expect_message 'ADDR16_HA out of range' 'ADDR16_LO_DS.*multiple of 4' 'ADDR16_LO_DS.*multiple of 16' 'PCREL34 out of range'
expect_no ADDR16_HI messages

# Sixteen bits hold a signed or an unsigned number, but most instructions read them only one way.
compile signs.s <<'EOF'
.abiversion 2; .globl _start
_start: li 3,signed; lwz 3,signed(0); cmpwi 3,signed; ori 3,3,unsigned
  lis 3,upper; cmplwi 3,upper; .data; .short upper, 0x3860
EOF
link_raw signs signs.o --defsym={signed=-0x8000,unsigned=0xffff,upper=0x8000}
expect_count 4 '(-32768|65535)(\(0\))?$' objdump -d --stop-address=$(($(symbol_address signs _start) + 16)) signs
refused link_raw bad signs.o --defsym={signed=0x8000,unsigned=-1,upper=0x8000}
expect_message 'text\+0x0.* value 32768' 'text\+0x4.* value 32768' 'text\+0x8.* value 32768' 'text\+0xc.* value -1'
