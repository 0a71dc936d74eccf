# A library that defines nothing is accepted though its member is for RV64, as is the libm.a of
# Debian's picolibc. One that defines something is still passed over.
compile start.s <<<$'.globl _start\n_start: j _start'
compile empty.s -march=rv64imac -mabi=lp64 </dev/null
compile full.s -march=rv64imac -mabi=lp64 <<<$'.globl f\nf: ret'
archive libempty.a empty.o
archive libfull.a full.o
link_raw out start.o -L . -lempty
refused link_raw bad start.o -L . -lfull
expect_message 'skipped \./libfull\.a'
