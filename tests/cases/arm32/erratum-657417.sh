# A branch across two pages into the first is diverted, and still works. Nothing else is touched.
compile main.s <<'END'
  .syntax unified
  .thumb
  @ The branch is in the last halfword of a page, and leads to the start of that one or into the next.
  .macro sequence name, branch, before="mov.w r1, 1", set=thumb, destination=1b
  adr.w lr, 2f + 1
  b.w 3f
2: b.w 4f
  .balign 4096
  .\set
1: add r0, r0, 1
  bx lr
  .thumb
  .org 1b + 0xff8
3: cmp r0, r0
  \before
\name: \branch \destination
  b 4f
5: adds r0, 1
4:
  .endm
  .globl _start
  .thumb_func
_start:
  mov r0, -6
  sequence moved_jump, b.w
  sequence moved_conditional, beq.w
  sequence moved_call, bl
  sequence moved_switch, blx, set=arm
  sequence kept_after_narrow, b.w, "nop; nop"
  sequence kept_forward, b.w, destination=5f
  movs r7, 1
  svc 0

  @ These halfwords would be such a sequence, if they were code and if an instruction began there.
  .balign 4096
  .skip 0xffa
data: .short 0xf04f, 0x0101, 0xf7ff, 0xbf00
  .balign 4096
  .skip 0xff8
out_of_step: .inst.w 0xf8d0f04f; .inst.w 0xf8d0f7ff; .inst.n 0xbf00
END
link_raw plain main.o --fix-cortex-a8 --no-fix-cortex-a8
link_raw main main.o # The fix is the default for Armv7-A.
run ./main

# code_at FILE NAME
code_at() {
  local offset=$(($(symbol_address "$1" "$2") - $(section_address "$1" .text)))
  od -An -tx2 -N 12 -j $(($(section_offset "$1" .text) + offset)) "$1"
}
for name in moved_jump moved_conditional moved_call moved_switch; do
  expect_no "$(code_at plain $name)" code_at main $name
done
for name in kept_after_narrow kept_forward data out_of_step; do
  expect_equal "$(code_at main $name)" "$(code_at plain $name)"
done

# A veneer lies in another page, though the nearest room is in the branch's own. It may be far
# beyond the reach of a conditional branch.
compile room.s <<'END'
  .syntax unified
  .thumb
  .section .text.first, "ax"
  .balign 4096
  .globl _start
  .thumb_func
_start: movs r0, 2; b.w again; nop
  .section .text.second, "ax"
  .org 0xff0
again: subs r0, 1
  mov.w r1, 1
moved: bne.w again
  movs r7, 1; svc 0
  .skip 0x200000
END
link_raw room room.o
expect_true "$(symbol_address room moved) % 4096 == 4094"
expect 'b\.w.*erratum' objdump --disassemble=moved room
run ./room
