# A load from the GOT becomes a sum, and merges with its one use, into what the assembler would write.
accesses=(lbz lhz lha lwz lwa ld stb sth stw std lfs lfd stfs stfd lxsd lxssp stxsd stxssp lxv stxv)
marked() { echo ".p2align 4; 0: pld 9,x@got@pcrel; .reloc 0b, R_PPC64_PCREL_OPT, 12; nop; $1"; }
header='.abiversion 2; .machine power10; .globl _start, x; .hidden x; _start:'
{
  echo "$header"
  for access in "${accesses[@]/%/ 3}" 'lxv 35' 'stxv 35'; do marked "$access,-32(9)"; done
  # These cannot merge: they update the pointer, store it, or do not use it.
  marked 'lwzu 3,4(9)' && marked 'ldu 3,8(9)' && marked 'std 9,0(9)' && marked 'lwz 3,0(8)'
  echo 'pld 9,x+4@got@pcrel; .data; x: .quad 0'
} | compile loads.s
{
  echo "$header"
  for access in "${accesses[@]/%/ 3}" 'lxv 35' 'stxv 35'; do echo "p$access,x-32@pcrel; nop; nop"; done
  printf 'pla 9,x@pcrel; nop; %s\n' 'lwzu 3,4(9)' 'ldu 3,8(9)' 'std 9,0(9)' 'lwz 3,0(8)'
  echo 'pla 9,x+4@pcrel; .data; x: .quad 0'
} | compile direct.s
link_raw loads loads.o -Tdata=0x20000000 --emit-relocs
link_raw direct direct.o -Tdata=0x20000000 --emit-relocs
expect_equal "$(section_bytes loads .text)" "$(section_bytes direct .text)"
expect_equal "$(kept_relocs loads .text | grep -v PCREL_OPT)" "$(kept_relocs direct .text)"

link_raw loads loads.o --no-pcrel-optimize
expect_count 27 '\spla\s' objdump -d loads
link_raw loads loads.o --no-relax
expect_count 27 '\spld\s+r9' objdump -d loads
