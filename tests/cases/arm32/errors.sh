# What cannot be encoded is refused, with its place.
refuse() {
  compile bad.s <<<".syntax unified; .globl _start, value, in_arm; .arm; .type in_arm, %function
    _start: in_arm: nop; $1; .data; .balign 4; value: .word 0"
  refused link_raw bad bad.o "${@:2}"
  expect_message 'bad\.o:\(\.text\+0x4\)'
}
refuse '.thumb; b.n far' --defsym far=0x10000000
expect_message 'R_ARM_THM_JUMP11.*range'
refuse '.thumb; .reloc ., R_ARM_THM_JUMP11, in_arm; .inst.n 0xe7fe'
expect_message 'R_ARM_THM_JUMP11.*switch between ARM and Thumb'
refuse 'ldr r0, [pc, #:pc_g0:(value)]'
expect_message 'R_ARM_LDR_PC_G0.*\[-4095, 4095\]'
refuse 'add r0, pc, #:pc_g0:(value)' -Tdata=0x1234560
expect_message 'R_ARM_ALU_PC_G0.*cannot hold that value'
refuse 'b odd' --defsym odd=_start+2
expect_message 'R_ARM_JUMP24.*misaligned'
refuse 'movw r0, #:lower16:value' -pie
expect_message 'R_ARM_MOVW_ABS_NC.*-fPI'
refuse '.word variable(tlsdesc) + 4; .section .tbss, "awT", %nobits; variable: .word 0'
expect_message 'R_ARM_TLS_GOTDESC.*instructions that the ABI requires'

# Before Thumb-2 a call reaches only 4 MiB, and there is no room for a thunk within a section.
compile old.s -march=armv5te -mfloat-abi=soft <<<'.thumb; .skip 5 << 20; bl far; .skip 5 << 20'
refused link_raw bad old.o -e 0 --defsym far=0x1000001
expect_message 'old\.o.*R_ARM_THM_CALL.*no room'

compile big.s -mbig-endian <<<nop
refused link_raw bad old.o big.o
expect_message 'big\.o'
