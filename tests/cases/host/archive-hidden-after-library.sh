# A library defines `value`, but a member's hidden reference cannot use that. Two archives define it
# too, and GNU ld and lld both take the later one's: the earlier member has been passed by then.
compile main.s <<<'.globl _start; _start: call user; .comm block, 4, 1'
compile library.s <<<'.data; .globl value; value: .long 0'
compile passed.s <<<'.data; .globl value; value: from_passed: .long 1'
compile user.s <<<'.globl user; .hidden value; user: call helper; mov value(%rip), %eax'
compile block.s <<<'.data; .globl block; block: .long 5'
compile later.s <<<'.globl helper, value; helper: ret; .data; value: from_later: .long 2'
link_raw library.so -shared library.o
archive first.a passed.o user.o block.o
archive second.a later.o
link_raw main library.so main.o --start-group first.a second.a --end-group
expect from_later nm main
expect_no from_passed nm main
expect ' D block$' nm main

# The common symbol called for GNU ld's order. Without it the order is lld's, to the same effect.
compile plain.s <<<'.globl _start; _start: call user'
link_raw plain library.so plain.o first.a second.a
expect from_later nm plain
expect_no from_passed nm plain

# With no other definition, the passed member is linked after all.
compile later.s <<<'.globl helper; helper: ret'
archive second.a later.o
link_raw main library.so main.o --start-group first.a second.a --end-group
expect from_passed nm main
link_raw plain library.so plain.o first.a second.a
expect from_passed nm plain
