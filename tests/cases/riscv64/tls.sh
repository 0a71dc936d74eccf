# Local-exec and descriptor sequences find the variable, in as few instructions as its offset allows.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
llvm_assemble access.s <<'END'
  .irp v, near, far
function descriptor_\v
1: auipc a1, %tlsdesc_hi(\v)
  ld a2, %tlsdesc_load_lo(1b)(a1)
  addi a0, a1, %tlsdesc_add_lo(1b)
  jalr t0, 0(a2), %tlsdesc_call(1b)
finish descriptor_\v
  add a0, a0, tp; ret
  .endr
END
assemble local.s <<'END'
  .irp v, near, far
function local_\v
  lui a0, %tprel_hi(\v); add a0, a0, tp, %tprel_add(\v)
  sw a0, %tprel_lo(\v)(a0); addi a0, a0, %tprel_lo(\v)
finish local_\v
  ret
  .endr
END
assemble variables.s <<'END'
  .section .tdata, "awT"
  .globl near, far
  .skip 2044
near: .word 0
far: .word 0
END
compile main.c <<'END'
extern __thread int near, far;
int *descriptor_near(void), *descriptor_far(void);
__attribute__((weak)) int *local_near(void), *local_far(void);
int main(void) {
  return descriptor_near() != &near || descriptor_far() != &far ||
         (local_near && (local_near() != &near || local_far() != &far || !far));
}
END
link main main.o access.o local.o variables.o
run ./main
expect_equal "$(mnemonics main local_near)" 'sw addi'
expect_equal "$(mnemonics main local_far)" 'lui add sw addi'
expect_equal "$(mnemonics main descriptor_near)" 'addi'
expect_equal "$(mnemonics main descriptor_far)" 'lui addi'

link main main.o access.o local.o variables.o -Wl,--no-relax
run ./main
expect_equal "$(mnemonics main local_near)" 'lui add sw addi'

link variables.so -shared variables.o
link main main.o access.o variables.so
run ./main
expect_equal "$(mnemonics main descriptor_far)" 'auipc ld'

# The loader of the tests is older than descriptors, so this is read and not run.
link both.so -shared access.o variables.o
expect_equal "$(mnemonics both.so descriptor_far)" 'auipc ld addi jalr'
slot=$(llvm-readelf-22 -r both.so | awk '/R_RISCV_TLSDESC.* far/ { sub(/^0+/, ""); print $1 }')
expect "ld.*# $slot\b" objdump --disassemble=descriptor_far both.so
