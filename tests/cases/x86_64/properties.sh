# The output claims only the protection that all its objects have, unless an option insists.
compile full.c -fcf-protection=full <<<'void _start(void) {}'
compile branch.c -fcf-protection=branch <<<'void branch(void) {}'
compile none.c -fcf-protection=none <<<'void none(void) {}'

link_raw out full.o
expect 'x86 feature: IBT, SHSTK' readelf -n out
expect GNU_PROPERTY readelf -l out
link_raw out full.o branch.o
expect 'x86 feature: IBT$' readelf -n out
link_raw out full.o none.o
expect_no 'IBT|SHSTK' readelf -n out
link_raw out full.o none.o -z shstk
expect 'x86 feature: SHSTK$' readelf -n out

warned link_raw out full.o branch.o -z cet-report=warning
expect_message 'branch\.o: .*missing SHSTK'
expect_no 'full\.o|IBT' messages
refused link_raw refused full.o none.o -z shstk -z cet-report=error
expect_message 'none\.o: .*missing IBT'
expect_no SHSTK messages
link_raw out full.o none.o -z cet-report=error -z cet-report=none
refused link_raw refused full.o -z cet-report=loud

compile v2.c -march=x86-64-v2 -mneeded <<<'void v2(void) {}'
link_raw out full.o v2.o
expect 'ISA needed: x86-64-baseline, x86-64-v2$' readelf -n out
link_raw out full.o v2.o -z x86-64-v4
expect 'ISA needed: x86-64-baseline, x86-64-v2, x86-64-v4$' readelf -n out
link_raw out none.o full.o -z x86-64-v3
expect 'ISA needed: x86-64-v3$' readelf -n out
