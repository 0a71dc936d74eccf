# The output asks for all that its objects do. Those that cannot call each other are refused.
# object NAME TAG=VALUE...: an object with just those attributes of the ABI.
object() {
  local body='' pair
  for pair in "${@:2}"; do body+=".uleb128 ${pair/=/,}; "; done
  compile "$1.s" <<<".section .attributes, \"\", %0x70000003; .byte 'A'
    1: .4byte 3f - 1b; .asciz \"aeabi\"; 2: .byte 1; .4byte 3f - 2b; $body 3:"
  objcopy -R .ARM.attributes "$1.o"
}
# merged FIRST SECOND PATTERN...
merged() {
  local pattern
  # shellcheck disable=SC2086 # Each is a list of words.
  object a $1 && object b $2
  link_raw ab -e 0 a.o b.o
  link_raw ba -e 0 b.o a.o
  expect_equal "$(section_bytes ab .ARM.attributes)" "$(section_bytes ba .ARM.attributes)"
  for pattern in "${@:3}"; do expect "$pattern" readelf -hA ab; done
}
merged '6=8 10=3 23=3 28=1' '6=9 10=6' 'CPU_arch: v7$' 'FP_arch: VFPv4$' 'Version5 EABI, hard-float'
merged '6=17 7=77 23=3' '6=13 7=77 28=3' 'CPU_arch: v8-M.mainline' 'Version5 EABI, soft-float'
merged '6=10 7=83 26=3' '6=22 7=65 26=1' 'CPU_arch: v9' 'Application' 'enum_size: small' 'EABI$'

object a 23=3 28=1
object b 23=3
refused link_raw bad -e 0 a.o b.o
expect_message 'b\.o.*-mfloat-abi=soft.*a\.o.*-mfloat-abi=hard'
link_raw forced -e 0 a.o b.o --no-warn-mismatch

object a 7=65
object b 7=77
refused link_raw bad -e 0 a.o b.o
expect_message 'b\.o.*M profile'

object a 18=2 26=1
object b 18=4 26=2
warned link_raw main -e 0 a.o b.o
expect_message -fshort-wchar -fshort-enums
link_raw main -e 0 a.o b.o --no-wchar-size-warning --no-enum-size-warning
as_lld link_raw main -e 0 a.o b.o

printf 'A\xff\0\0\0aeabi' >short.bin
objcopy --update-section .attributes=short.bin a.o
refused link_raw bad -e 0 a.o
expect_message 'a\.o.*damaged'

# conflict OUTCOME FIRST SECOND PATTERN: either order gets a message, unless the user insists.
conflict() {
  # shellcheck disable=SC2086 # Each is a list of words.
  object a $2 && object b $3
  "$1" link_raw bad -e 0 b.o a.o
  "$1" link_raw bad -e 0 a.o b.o
  expect_message "$4"
  link_raw bad -e 0 a.o b.o --no-warn-mismatch
  rm bad
}
conflict refused 14=1 14=2 'b\.o.*thread pointer.*a\.o.*static base'
conflict warned 15=2 6=10 'b\.o.*ordinary register.*a\.o.*static base'
conflict refused 29=1 6=10 'b\.o.*-mabi=aapcs.*a\.o.*-mabi=iwmmxt'
conflict refused 7=83 7=77 'b\.o.*M profile.*a\.o.*A or R'
conflict refused 6=14 '6=17 7=77' 'b\.o.*M profile'
conflict warned 6=1 6=13 'b\.o.*Armv7E-M.*a\.o.*Armv4'
merged '6=2 65=6,11,0' 6=16 'CPU_arch: v8-M.baseline'
conflict warned 6=13 6=16 'b\.o.*Baseline.*a\.o.*Armv7E-M'
link_raw mainline -e 0 a.o b.o --no-warn-mismatch
expect 'CPU_arch: v8-M.mainline' readelf -A mainline
conflict warned 13=1 13=2 'b\.o.*Linux program.*a\.o.*bare'
conflict refused 6=10 182=1 'b\.o.*mandatory tag 182'
conflict refused 6=10 6=99 'b\.o.*unknown architecture 99'
conflict refused 6=10 32=1,88,0 "b\\.o.*toolchain 'X'"
merged '14=3 24=1 70=1' '14=1 24=5 100=1' 'R9_use: SB' 'needed: 8-byte and up to 32' 'MPextension_use: Allowed'

compile old.s -Wa,-meabi=gnu,-mfpu=softfpa <<<nop
refused link_raw bad -e 0 old.o
expect_message 'old\.o.*old ABI'
