# --warn-common names each tentative definition that meets another definition.
compile first.s <<<'.comm shared, 4; .comm defined, 4; .comm alone, 4'
compile second.s <<<'.comm shared, 8; .globl _start, defined; _start: ret; .data; .balign 4; defined: .long 1'
warned link_raw main first.o second.o --warn-common
expect_message 'first\.o: common symbol shared is merged with the one in second\.o' \
  'first\.o: common symbol defined is overridden by the definition in second\.o'
expect_no alone messages
link_raw main first.o second.o --warn-common --no-warn-common
link_raw main first.o second.o
