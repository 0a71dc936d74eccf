# For the cases about TrustZone.

# secure_assemble NAME.s [FLAG...] <<SOURCE
secure_assemble() {
  compile "$1" -mcpu=cortex-m33 -mfloat-abi=soft "${@:2}" < <(echo '.syntax unified; .thumb' && cat)
}

# functions NAME...: prints the labels of global functions.
functions() {
  local name
  for name; do echo ".globl $name; .type $name, %function; .size $name, 4; $name:"; done
}

# entry_functions STEM NAME...: makes STEM.o, with each function in a section of its own.
entry_functions() {
  local name
  for name in "${@:2}"; do
    echo ".section .text.$name, \"ax\""
    functions "$name" "__acle_se_$name"
    echo 'nop; bxns lr'
  done | secure_assemble "$1.s"
}

# secure_script FILE [DESCRIPTION]: a script with that description of the gateways' section.
secure_script() {
  echo "SECTIONS { .text 0x10000000 : { *(.text*) }
    ${2-.gnu.sgstubs 0x10008000 : { . = ALIGN(32); *(.gnu.sgstubs*) \}} }" >"$1"
}

# listed LIBRARY: prints its symbols on one line, each with the last four digits of its address.
listed() { nm -n "$1" | awk '{ print $3 "=" substr($1, 5) }' | paste -sd ' '; }

secure_assemble start.s <<<"$(functions _start) b _start"
secure_script secure.ld
