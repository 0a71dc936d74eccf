// A function NAME that calls CALLEE, and its SFrame table of VERSION 2 or 3, which Debian's
// assemblers cannot write.
.text
.globl NAME
.type NAME, %function
NAME:
#ifdef __x86_64__
0: sub $40, %rsp
1: call CALLEE
  add $40, %rsp
  ret
#define ABI 3, 0, -8
#define ROWS 0, 3, 8, 1b - 0b, 3, 48
#else
0: stp x29, x30, [sp, -48]!
1: bl CALLEE
  ldp x29, x30, [sp], 48
  ret
#define ABI 2, 0, 0
#define ROWS 0, 3, 0, 1b - 0b, 7, 48, -40, -48
#endif
2:
.size NAME, 2b - 0b

.section .sframe, "a", %0x6ffffff4
.balign 8
.short 0xdee2
.byte VERSION, 4, ABI, 0
.long 1, 2, 5f - 4f, 0, 4f - 3f // Functions, rows, their size, where the index and the rows begin.
#if VERSION == 2
3: .long 0b - ., 2b - 0b, 0, 2, 0
4:
#else
3: .quad 0b - .
  .long 2b - 0b, 0
4: .short 2
  .byte 0, 0, 0
#endif
  .byte ROWS
5:
