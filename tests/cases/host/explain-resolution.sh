# --trace, -y and the tables of archives tell what resolution did, even if the link then fails.
compile main.s <<<$'.globl _start\n_start: call _Z5firstv; call shared'
compile first.s <<<$'.globl _Z5firstv\n_Z5firstv: call second'
compile second.s <<<$'.globl second\nsecond: ret'
compile spare.s <<<$'.globl second, forced\nsecond: forced: call shared'
archive lib.a first.o second.o spare.o
compile shared.s <<<$'.globl shared\nshared: ret'
link_raw shared.so -shared shared.o

link_raw main main.o lib.a shared.so --trace >said
expect_equal "$(paste -sd' ' said)" 'main.o lib.a(first.o) lib.a(second.o) shared.so'
link_raw main main.o lib.a shared.so -y second --trace-symbol=shared >said
expect_equal "$(<said)" 'main.o: reference to shared
lib.a(first.o): reference to second
lib.a(second.o): definition of second
lib.a(spare.o): lazy definition of second
shared.so: shared definition of shared'

refused link_raw other second.o spare.o -y second >said
expect_message 'duplicate symbol: second'
expect_count 2 ': definition of second' cat said
archive two.a spare.o first.o
refused link_raw other main.o two.a -u forced --why-extract=why
expect_message 'undefined symbol: shared'
expect_equal "$(tr '\t' '|' <why)" 'reference|extracted|symbol
<internal>|two.a(spare.o)|forced
main.o|two.a(first.o)|first()'
refused link_raw other main.o lib.a shared.so --why-extract=nowhere/why
expect_message 'cannot write .* nowhere/why'

archive whole.a shared.o
link_raw main main.o lib.a lib.a --whole-archive whole.a --print-archive-stats=stats
expect_equal "$(tr '\t' '|' <stats)" 'members|extracted|archive
3|2|lib.a
3|0|lib.a'

# With LTO, they name the files that the user gave.
compile user.c -flto <<<'int helper(void); int main(void) { return helper(); }'
compile helper.c -flto <<<'int helper(void) { return 0; }'
archive libhelper.a helper.o
link main -flto user.o libhelper.a -Wl,--why-extract=-,--print-archive-stats=- >said
expect $'^1\t1\tlibhelper\\.a$' cat said
expect $'^user\\.o\tlibhelper\\.a\\(helper\\.o\\)\thelper$' cat said
