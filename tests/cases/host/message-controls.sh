# --error-limit, colour and --fatal-warnings; and a flood of errors, which must not take long.
compile many.s -g <<'EOF'
.altmacro
.macro one n
.globl defined\n
defined\n: call missing\n
.size defined\n, 5
.endm
n = 0
.rept 5000
one %n
n = n + 1
.endr
EOF
refused link_raw out many.o
expect_count 20 'undefined symbol' messages
expect_message 'too many errors; pass --error-limit=0'
refused link_raw out -nostdlib many.o --error-limit=0
expect_count 5000 'referenced by many\.s:[0-9]+ in defined' messages
expect_no 'too many' messages
refused link_raw out many.o many.o --error-limit=3
expect_count 3 'duplicate symbol' messages
expect_message 'linked twice'

compile start.s <<<$'.globl _start\n_start: ret'
warned link_raw out start.o -z frobnicate
expect_no $'\e' messages
warned link_raw out start.o -z frobnicate --fatal-warnings --no-fatal-warnings --color-diagnostics
expect_message $'\e\\[1;35mwarning:'
refused link_raw fatal start.o -z frobnicate --fatal-warnings --color-diagnostics=always
expect_message $'\e\\[1;31merror:'
unset NO_COLOR
on_terminal() { TERM=xterm script -qec "$(printf '%q ' "$LINKER" start.o -z frobnicate "$@")" log </dev/null; }
expect $'\e\\[1;35mwarning:' on_terminal
expect_no $'\e' on_terminal --no-color-diagnostics
NO_COLOR=1 expect_no $'\e' on_terminal
