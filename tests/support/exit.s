# A whole x86-64 program that exits with status 0.
.globl _start
_start:
  mov $60, %eax
  xor %edi, %edi
  syscall
