# The linker fills each kind of branch as the assembler does, up to the ends of its range.
# shellcheck disable=SC2016 # Registers start with a dollar sign.
# shellcheck source=../../support/loongarch64.sh
source "$TOP/tests/support/loongarch64.sh"
# branch CODE DISTANCE...
branch() {
  local distance
  assemble ours.s -mno-relax <<<"function _start; $1 there"
  for distance in "${@:2}"; do
    assemble known.s <<<"$1 $distance"
    link_raw ours ours.o -Ttext=0x10000000 --defsym=there=$((0x10000000 + distance))
    expect_equal "$(section_bytes ours .text)" "$(section_bytes known.o .text)"
  done
  for distance in $(($2 - 4)) $(($3 + 4)); do
    refused link_raw bad ours.o -Ttext=0x10000000 --defsym=there=$((0x10000000 + distance))
    expect_message 'R_LARCH_B[0-9]+.*out of range'
  done
}
branch 'blt $a0, $a1,' -131072 131068
branch 'bnez $a0,' -4194304 4194300
branch bl -134217728 134217724
refused link_raw bad ours.o --defsym=there=0x20002
expect_message 'R_LARCH_B26.*misaligned'

# The older medium model's call, pcalau12i and jirl, goes through the PLT as any other does.
assemble paged.s <<'EOF'
function _start
  pcalau12i $t0, %pc_hi20(callee)
  jirl $ra, $t0, %pc_lo12(callee)
  exit 1
EOF
assemble callee.s <<<'.p2align 12; .skip 0x900; function callee; pass'
link_raw paged paged.o callee.o
run ./paged
link_raw paged.so -shared paged.o
expect 'R_LARCH_JUMP_SLOT .* callee' readelf -r paged.so
refused link_raw bad paged.o --defsym=callee=0x20002
expect_message 'R_LARCH_PCALA_LO12.*jirl'
