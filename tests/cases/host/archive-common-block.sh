# A common symbol extracts the member that initialises it, even behind members that only use it.
compile main.s <<<'.globl _start; _start: call user'
compile user.s <<<'.globl user; user: ret; .comm block, 4, 4'
compile idle.s <<<'.globl idle; idle: ret; .comm block, 4, 4'
compile values.s <<<'.data; .balign 4; .globl block; block: .long 7'
archive lib.a idle.o user.o values.o

link_raw main main.o lib.a -Map=map
expect ' D block$' nm main
expect_no idle nm main
expect '^lib.a\(values.o\) +lib.a\(user.o\) \(block\)$' cat map
