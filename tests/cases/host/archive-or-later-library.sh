# Whether a member or a shared library supplies a name that both define.
compile both.s <<<'.globl both; .type both, @function; both: ret'
compile main.s <<<'.globl _start; _start: call both'
archive lib.a both.o
link_raw lib.so -shared both.o

# supplies LETTER INPUT...: T for the member, U for the library.
supplies() {
  link_raw main "${@:2}"
  expect " [$1] both\$" nm main
}
supplies T main.o lib.a lib.so
supplies T lib.a main.o lib.so
supplies U main.o lib.so lib.a
supplies U lib.a lib.so main.o

# A hidden reference rules the library out, even if it is weak and comes in a later round.
compile late.s <<<'.globl late; late: call both; .weak both; .hidden both'
archive late.a late.o
supplies tT main.o lib.so -u late late.a lib.a
# On its own, it extracts nothing.
link_raw main -e late late.o lib.so lib.a
expect_no ' [tT] both$' nm main
