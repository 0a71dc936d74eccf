# What must keep its own address, and what is said about the rest.
compile twins.s <<'EOF'
.macro function name, section, body:vararg
  .section \section, "ax", @progbits
  .globl \name
\name: \body
  ret
.endm
function first, .text.first, nop
function second, .text.second, nop
function third, .text.third, nop
function calls_first, .text.calls_first, call first
function calls_second, .text.calls_second, call second
function listed, some_list, nop
function piece, .init, nop
.section .data.one, "aw"
one: .long 1
.section .data.two, "aw"
two: .long 1
EOF
are_folded() { [[ $(symbol_address out "$1") == "$(symbol_address out "$2")" ]]; }
expect_apart() { ! are_folded "$@" || fail "$1 and $2 were folded"; }

link_raw out twins.o -e first --icf=all --print-icf-sections --keep-unique third >report
expect_equal "$(<report)" 'selected section twins.o:(.text.first)
  removing identical section twins.o:(.text.second)
selected section twins.o:(.text.calls_first)
  removing identical section twins.o:(.text.calls_second)'
expect_apart one two

# Either callee may be interposed.
link_raw out twins.o -shared --icf=all
are_folded first second
expect_apart calls_first calls_second

# Without .llvm_addrsig, any address may matter.
link_raw out twins.o -e first --icf=safe
expect_apart first second
link_raw out twins.o -e first --icf=all --icf=none
expect_apart first second

echo 'SECTIONS { .a : { *(.text.first) } .b : { *(.text.*) } }' >apart.ld
link_raw out twins.o -e first --icf=all -T apart.ld
expect_apart first second
are_folded second third

warned link_raw out twins.o -e first --icf=all --keep-unique missing
expect_message "no global symbol 'missing'"
