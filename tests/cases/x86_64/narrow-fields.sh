# A narrow field takes the values at the ends of its range, and the next ones are errors.
# check DIRECTIVE TYPE LOWEST HIGHEST
check() {
  compile a.s <<<".globl _start; _start: .data; .reloc ., R_X86_64_$2, x; .$1 0"
  for value in "$3" "$4"; do
    link_raw out a.o --defsym=x="$value"
    compile expected.s <<<".data; .$1 $value"
    expect_equal "$(section_bytes out .data)" "$(section_bytes expected.o .data)"
  done
  for value in $(($3 - 1)) $(($4 + 1)); do
    refused link_raw refused a.o --defsym=x=$value
    expect_message "R_X86_64_$2\b" 'a\.o'
  done
}
check byte 8 -128 255
check word 16 -32768 65535
check long 32 0 4294967295
check long 32S -2147483648 2147483647
