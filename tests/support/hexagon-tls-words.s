// Each function finds `shared` or `own` by another way that a library may use.
.macro function name, word
.globl \name
.type \name, @function
\name:
  r0 = add(pc, ##\word@PCREL)
.endm
.macro add_thread_pointer
  r0 = memw(r0 + #0)
  r1 = ugp
  r0 = add(r0, r1)
  jumpr r31
.endm
.irp variable, shared, own
function \variable\()_by_slot, \variable\()_slot
  r0 = memw(r0 + #0)
  add_thread_pointer
function \variable\()_by_offset, \variable\()_offset
  add_thread_pointer
.pushsection .data
\variable\()_slot: .word \variable@IE
\variable\()_offset: .word \variable@TPREL
.popsection
.endr

.section .tdata, "awT"
.balign 4
.globl shared
  .word 0
shared: .word 11
own: .word 22
