# Both sequences of a descriptor work in both instruction sets: as they are in a library, and
# relaxed in a program to an offset of its own or to a slot.
shared_library libvariable.c <<<'__thread int before = 1, imported = 7;'
cat >access.S <<'END'
  .syntax unified
  .macro getter name, set, variable, is_inline
  .\set
  .globl \name
  .type \name, %function
  .balign 4
\name:
  push {r4, lr}
  ldr r0, 2f
1:
  .if \is_inline
  .tlsdescseq \variable
  .ifc \set, arm; add r0, pc, r0; .else; add r0, pc; .endif
  .tlsdescseq \variable
  .ifc \set, arm; ldr r1, [r0, 4]; .else; ldr.n r1, [r0, 4]; .endif
  .tlsdescseq \variable
  blx r1
  .else
  bl \variable(tlscall)
  .endif
  mrc p15, 0, r1, c13, c0, 3
  ldr r0, [r0, r1]
  pop {r4, pc}
  .balign 4
2: .ifc \set, arm; .word \variable(tlsdesc) + (. - 1b); .else; .word \variable(tlsdesc) + (. - 1b + 1); .endif
  .pushsection .data
  .word \name
  .popsection
  .endm

  .data
  .globl getters
getters:
  .text
  .irp set, arm, thumb
  .irp variable, own, imported
  getter \set\()_call_\variable, \set, \variable, 0
  getter \set\()_inline_\variable, \set, \variable, 1
  .endr
  .endr

  .section .tdata, "awT"
  .word 1
  .type own, %tls_object
own: .word 7
END
recompile access.S
compile main.c -fPIC <<'END'
extern int (*getters[8])(void);
int main(void) {
  for (int i = 0; i < 8; i++)
    if (getters[i]() != 7)
      return 1 + i;
}
END
link libaccess.so -shared access.o libvariable.so
expect_count 2 R_ARM_TLS_DESC readelf -r libaccess.so
link main main.o libaccess.so libvariable.so
run ./main

link main main.o access.o libvariable.so
expect_no R_ARM_TLS_DESC readelf -r main
expect_count 1 R_ARM_TLS_TPOFF32 readelf -r main
run ./main
