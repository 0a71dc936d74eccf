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
merged '6=16 7=77 23=3' '6=13 7=77 28=3' 'CPU_arch: v8-M.mainline' 'Version5 EABI, soft-float'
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
