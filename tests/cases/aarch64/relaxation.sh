# Addresses are computed rather than loaded, and with one instruction where that reaches.
compile main.s <<'END'
  .macro function name
  .globl \name
  .type \name, %function
\name:
  .endm
function near_slot
  adrp x0, :got:near; ldr x0, [x0, :got_lo12:near]; ret
function far_slot
  adrp x0, :got:far; ldr x0, [x0, :got_lo12:far]; ret
function near_address
  adrp x0, near; add x0, x0, :lo12:near; ret
function joined
  adrp x0, :got:shared
  b 1f
  adrp x0, :got:shared
1: ldr x0, [x0, :got_lo12:shared]; ret

  .bss
  .globl near, far, shared
near: .skip 8
shared: .skip 0x200000
far: .skip 8
END
compile check.c <<'END'
extern char near, far, shared, *near_slot(), *far_slot(), *near_address(), *joined();
char *volatile expected[] = {&near, &far, &shared};
int main(void) {
  return near_slot() != expected[0] || near_address() != expected[0] ||
         far_slot() != expected[1] || joined() != expected[2];
}
END
mnemonics() { objdump --no-show-raw-insn --disassemble="$1" main | awk '/^ +[0-9a-f]+:/ { print $2 }' | paste -sd ' '; }

link main -pie main.o check.o
run ./main
expect_equal "$(mnemonics near_slot)" 'nop adr ret'
expect_equal "$(mnemonics near_address)" 'nop adr ret'
expect_equal "$(mnemonics far_slot)" 'adrp add ret'

link main -pie main.o check.o -Wl,--no-relax
run ./main
expect_equal "$(mnemonics near_slot)" 'adrp ldr ret'
expect_equal "$(mnemonics near_address)" 'adrp add ret'
