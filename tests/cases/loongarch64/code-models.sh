# Each code model reaches data and code, on both sides of each place where a part changes its sign.
# shellcheck disable=SC2016 # Registers start with a dollar sign.
# shellcheck source=../../support/loongarch64.sh
source "$TOP/tests/support/loongarch64.sh"
assemble models.s -mno-relax <<'EOF'
function _start
  la.abs $a0, there
  holds $a0, there
  la.pcrel $a0, $t0, there
  holds $a0, there
  la.got $a0, $t0, there
  holds $a0, there
  lu12i.w $a0, %got_hi20(there)
  ori $a0, $a0, %got_lo12(there)
  lu32i.d $a0, %got64_lo20(there)
  lu52i.d $a0, $a0, %got64_hi12(there)
  ld.d $a0, $a0, 0
  holds $a0, there
  # The four parts straddle two pages.
  b 1f
  .p2align 12
  .skip 4092
1:la.pcrel $a0, $t0, there
  holds $a0, there
  pass
EOF
for there in 0 0x7ff 0x800 0x800207ff 0x80020800 0x80022800 0xffffffff 0x123456789abcdef0 \
  0xfffffffffffff800 0x7ffff80000800 0x8000000000000 0xffffffff80020000; do
  link_raw models models.o -Ttext=0x20000 --defsym=there=$there
  run ./models
done

# Code and the GOT 64 GiB away, in the medium and the extreme model.
assemble far.s <<'EOF'
function _start
  call36 far
  holds $a0, 42
  pass
.section .far, "ax"
function far
  la.got $a0, $t0, value
  ld.d $a0, $a0, 0
  ret
.data
value: .dword 42
EOF
echo 'SECTIONS { . = 0x20000; .text : { *(.text) } . = 0x40000; .got : { *(.got) }
  .data : { *(.data) } .far 0x1000030000 : { *(.far) } }' >far.ld
link_raw far -T far.ld far.o
run ./far

# The normal model reaches 2 GiB, less half a page. At a fixed address, it also reaches from zero.
assemble near.s <<'EOF'
function _start
  la.pcrel $a0, there
  holds $a0, there
  pass
EOF
for there in 0x107ffff7ff 0xf7ffff800 0x7ffff7ff 0x900; do
  link_raw near near.o -Ttext=0x1000000000 --defsym=there=$there
  run ./near
done
for there in 0x107ffff800 0xf7ffff7ff; do
  refused link_raw bad near.o -Ttext=0x1000000000 --defsym=there=$there
  expect_message 'R_LARCH_PCALA_HI20.*out of range'
done

assemble absolute.s <<<'function _start; lu12i.w $a0, %abs_hi20(there)'
refused link_raw bad absolute.o --defsym=there=0x80000000
expect_message 'R_LARCH_ABS_HI20.*out of range'
