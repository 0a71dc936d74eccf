# With --relax-gp, data within 2 KiB of __global_pointer$ needs no upper part.
# shellcheck source=../../support/riscv.sh
source "$TOP/tests/support/riscv.sh"
assemble main.s -fno-pic <<'END'
function _start
  .option push; .option norelax; lla gp, __global_pointer$; .option pop
  li a1, 7
function store; lui t0, %hi(first); sb a1, %lo(first)(t0); finish store
function near; lui t0, %hi(last); lb a2, %lo(last)(t0); finish near
function far; lui t0, %hi(beyond); lb a3, %lo(beyond)(t0); finish far
function check; lb a0, first; add a0, a0, a2; add a0, a0, a3; addi a0, a0, -10; exit
  .section .sdata, "aw"
first: .skip 4095
last: .byte 1
beyond: .byte 2
END
forms() { echo "$(mnemonics main store), $(mnemonics main near), $(mnemonics main far)"; }
link_raw main main.o -Ttext=0x100000 --relax-gp
run ./main
expect_equal "$(forms)" 'sb, lb, lui lb'
link_raw main main.o -Ttext=0x100000 --relax-gp --no-relax-gp
run ./main
expect_equal "$(forms)" 'lui sb, lui lb, lui lb'

assemble shadow.s <<<'.attribute 16, 2'
refused link_raw bad main.o shadow.o --relax-gp
expect_message 'shadow\.o.*x3.*--relax-gp'

# A LUI stays if gp does not reach all the addresses that share it, in its section or its symbol.
assemble shared.s -fno-pic <<'END'
function _start
  .option push; .option norelax; lla gp, __global_pointer$; .option pop
  li t0, 0; lui t0, %hi(above); lb a0, %lo(above)(t0); lb a1, %lo(above + 1)(t0); add a0, a0, a1
  li t0, 0; lui t0, %hi(below + 1); lb a1, %lo(below)(t0); add a0, a0, a1
  li t0, 0; lui t0, %hi(sized); j 1f
  .section .text.unlikely, "ax"
1: lb a1, %lo(sized + 1)(t0); add a0, a0, a1; addi a0, a0, -8; exit
  .data
below: .byte 1; .skip 4095
above: sized: .byte 1, 3
  .size sized, 2
END
link_raw shared shared.o -Ttext=0x100000 -Tdata=0x200100 --defsym='__global_pointer$=0x200901' --relax-gp
run ./shared

# A compiler shares a LUI among the halves of an aligned variable, also with a function's cold part.
# Here the variable has no size, and gp reaches only its first half.
assemble halves.s -fno-pic <<'END'
function _start
  .option push; .option norelax; lla gp, __global_pointer$; .option pop
  li t0, 0; lui t0, %hi(wide); ld a0, %lo(wide)(t0); j 1f
  .section .text.unlikely, "ax"
1: ld a1, %lo(wide + 8)(t0); add a0, a0, a1; addi a0, a0, -3; exit
END
assemble labelled.s <<<'.data; .balign 16; .globl wide; wide: .quad 1, 2'
assemble unlabelled.s <<<'.data; .quad 1, 2'
for definition in labelled.o 'unlabelled.o --defsym=wide=ADDR(.data)'; do
  # shellcheck disable=SC2086
  link_raw halves halves.o $definition -Ttext=0x100000 -Tdata=0x200100 --relax-gp \
    --defsym='__global_pointer$=0x1ff908'
  run ./halves
done

# The loader needs the symbol, to set gp before it runs a resolver.
compile resolver.c -O2 -fno-pic <<'END'
int padding[4] = {1}, choice = 1;
static int chosen(void) { return 0; }
static void *resolve(void) { return choice ? chosen : 0; }
int f(void) __attribute__((ifunc("resolve")));
int main(void) { return f(); }
END
echo '{ local: *; };' >hide.map
link resolver -no-pie resolver.o -Wl,--relax-gp,--version-script=hide.map
expect '\(gp\)' objdump --disassemble=resolve resolver
run ./resolver
