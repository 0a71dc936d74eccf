# Every model finds a thread-local variable, in every code model, whether relaxed or not.
# shellcheck disable=SC2016 # Registers start with a dollar sign.
# shellcheck source=../../support/loongarch64.sh
source "$TOP/tests/support/loongarch64.sh"
cat >models <<'EOF'
function _start
  li.w $tp, 0x100000
  .irp model, descriptor, far_descriptor, initial, local, far_local
  bl \model
  holds $a0, OFFSET
  .endr
  bl added
  holds $a0, 0x100000 + OFFSET
  .irp model, general, far_general, local_dynamic
  bl \model
  ld.d $a1, $a0, 0
  ld.d $a0, $a0, 8
  holds $a1, 1
  holds $a0, OFFSET
  .endr
  pass
function descriptor
  move $s0, $ra
  la.tls.desc $a0, variable
  jr $s0
function far_descriptor
  move $s0, $ra
  la.tls.desc $a0, $t0, variable
  jr $s0
function initial
#ifdef FAR
  la.tls.ie $a0, $t0, variable
#else
  la.tls.ie $a0, variable
#endif
  ret
function local
  la.tls.le $a0, variable
  ret
function far_local
  lu12i.w $a0, %le_hi20(variable)
  ori $a0, $a0, %le_lo12(variable)
  lu32i.d $a0, %le64_lo20(variable)
  lu52i.d $a0, $a0, %le64_hi12(variable)
  ret
function added
  lu12i.w $a0, %le_hi20_r(variable)
  add.d $a0, $a0, $tp, %le_add_r(variable)
  addi.d $a0, $a0, %le_lo12_r(variable)
  ret
function general
  la.tls.gd $a0, variable
  ret
function far_general
  la.tls.gd $a0, $t0, variable
  ret
function local_dynamic
  la.tls.ld $a0, variable
  ret
.section .tbss, "awT", @nobits
.skip OFFSET
variable: .skip 8
EOF
for offset in 0x7ff 0x800 0xfff 0x1000 0x12800; do
  assemble "at-$offset.S" -DOFFSET=$offset <models
  link_raw "at-$offset" "at-$offset.o"
  run "./at-$offset"
done
expect_equal "$(mnemonics at-0xfff descriptor)" 'move ori jr'
expect_equal "$(mnemonics at-0x1000 descriptor)" 'move lu12i.w ori jr'
expect_equal "$(mnemonics at-0xfff initial)" 'ori ret'
expect_equal "$(mnemonics at-0x1000 initial)" 'lu12i.w ori ret'
expect_equal "$(mnemonics at-0x7ff added)" 'addi.d ret'
expect_equal "$(mnemonics at-0x800 added)" 'lu12i.w add.d addi.d ret'
expect_equal "$(mnemonics at-0x800 general)" 'pcaddi ret'
link_raw long at-0x7ff.o --no-relax
run ./long
assemble far.S -DOFFSET=0x1800 -DFAR <models
link_raw far far.o
run ./far

# A library keeps its descriptors, and a program loads the offset of a library's variable.
assemble library.s <<'EOF'
function _start
  la.tls.desc $a0, shared
.section .tbss, "awT", @nobits
.globl shared
shared: .skip 8
EOF
link_raw library.so -shared library.o
expect_equal "$(mnemonics library.so _start)" 'pcaddi ld.d jirl'
expect 'R_LARCH_TLS_DESC64 .* shared' readelf -r library.so
assemble user.s <<<'function _start; la.tls.desc $a0, shared'
link_raw user user.o library.so
expect_equal "$(mnemonics user _start)" 'pcalau12i ld.d'
expect 'R_LARCH_TLS_TPREL64 .* shared' readelf -r user

refused link_raw bad -shared at-0x800.o
expect_message 'R_LARCH_TLS_LE_HI20.*-fPIC'
assemble mismatch.s <<<'function _start; la.got $a0, shared'
refused link_raw bad mismatch.o library.so
expect_message 'R_LARCH_GOT_PC_HI20.*thread-local'

# A debugger gets the offset in the block, though the compiler asks for the address.
compile described.c -g <<<'__thread int first = 1, second = 2; void _start(void) {}'
link_raw described described.o
expect 'DW_OP_const8u 0x4, DW_OP_GNU_push_tls_address' llvm-dwarfdump-22 described
