# What cannot be encoded is refused, with its place.
refuse() {
  compile bad.s <<<".globl _start, value; _start: nop; $1; .data; .balign 8; value: .quad 0, 0"
  refused link_raw bad bad.o "${@:2}"
  expect_message 'bad\.o:\(\.text\+0x4\)'
}
refuse 'adr x0, value' -Tdata=0x10000000
expect_message 'R_AARCH64_ADR_PREL_LO21 out of range' "symbol 'value'"
refuse 'adrp x0, value' -Tdata=0x200000000
expect_message 'R_AARCH64_ADR_PREL_PG_HI21.*range'
refuse 'cbz x0, far' --defsym far=0x10000000
expect_message 'R_AARCH64_CONDBR19.*range'
refuse 'bl far' --defsym far=0x20000002
expect_message 'R_AARCH64_CALL26'
refuse 'ldr x0, [x0, :lo12:value + 4]'
expect_message 'R_AARCH64_LDST64_ABS_LO12_NC.*(align|multiple)'
refuse 'adrp x0, value' -shared
expect_message 'recompile with -fPIC'
refuse '.word value' -pie
expect_message 'R_AARCH64_ABS32.*-fPI'

compile big.s -mbig-endian <<<nop
refused link_raw bad bad.o big.o
expect_message 'big\.o'
compile narrow.s -mabi=ilp32 <<<nop
refused link_raw bad bad.o narrow.o
expect_message 'narrow\.o'
