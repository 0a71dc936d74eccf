# The functions of TLS descriptors, which musl 1.2.5 lacks for LoongArch. Each takes the descriptor
# in a0, returns the variable's offset from the thread pointer, and keeps every other register.
.globl __tlsdesc_static, __tlsdesc_dynamic
.hidden __tlsdesc_static, __tlsdesc_dynamic

# The argument is the offset itself.
__tlsdesc_static:
  ld.d $a0, $a0, 8
  ret

# The argument points at a module's number and an offset in its block. The word before the thread
# pointer leads to the thread's list of blocks.
__tlsdesc_dynamic:
  addi.d $sp, $sp, -16
  st.d $t0, $sp, 0
  st.d $t1, $sp, 8
  ld.d $a0, $a0, 8
  ld.d $t0, $tp, -8
  ld.d $t1, $a0, 0
  alsl.d $t0, $t1, $t0, 3
  ld.d $t0, $t0, 0
  ld.d $a0, $a0, 8
  add.d $a0, $a0, $t0
  sub.d $a0, $a0, $tp
  ld.d $t0, $sp, 0
  ld.d $t1, $sp, 8
  addi.d $sp, $sp, 16
  ret
