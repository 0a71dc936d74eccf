# Every type, with its addend in the table (HSA) or at the place (PAL), across a 4 GiB boundary.
cat >code.s <<'EOF'
.globl x, back
back:
  s_mov_b32 s0, x@abs32@lo + 12
  s_mov_b32 s0, x@abs32@hi - 12
  s_mov_b32 s0, x@rel32@lo + 12
  s_mov_b32 s0, x@rel32@hi - 12
  s_mov_b32 s0, x@gotpcrel + 4
  s_mov_b32 s0, x@gotpcrel32@lo + 4
  s_mov_b32 s0, x@gotpcrel32@hi - 0x7fff0000
  s_branch ahead
  .reloc ., R_AMDGPU_NONE, x
.section .text.more, "ax"
  s_branch back
ahead:
  s_endpgm
.data
  .quad x - 1, x@rel64 + 1
  .long small + 2, back - . + 3
EOF
# words SECTION: its 32-bit words, in decimal.
words() { od -An -v -tu4 -j "$(section_offset out "$1")" -N "$(section_size out "$1")" out | xargs; }
low() { echo $(($1 & 0xffffffff)); }

for system in amdhsa:RELA amdpal:REL; do
  recompile code.s --target="amdgcn-amd-${system%:*}"
  expect " ${system#*:} " readelf -S code.o
  x=$((0x700000004))
  link_raw out code.o -e back --defsym x=$x --defsym small=0xfffffff0
  text=$(section_address out .text) data=$(section_address out .data) got=$(section_address out .got)
  read -r _ lo _ hi _ rel_lo _ rel_hi _ slot _ slot_lo _ slot_hi forward backward _ <<<"$(words .text)"
  expect_equal "$lo $hi" '16 6'
  expect_equal "$rel_lo $rel_hi" "$(low "x + 12 - (text + 20)") 6"
  expect_equal "$slot $slot_lo $slot_hi" "$((got + 4 - (text + 36))) $((got + 4 - (text + 44))) $(low -1)"
  expect_equal "$((forward & 0xffff)) $((backward & 0xffff))" "1 $((-16 & 0xffff))"
  expect_equal "$(words .got)" '4 7'
  expect_equal "$(words .data)" \
    "3 7 $(low "x + 1 - ($data + 8)") 6 $((0xfffffff2)) $(low "text + 3 - (data + 20)")"
done
