# -z rel and -z rela may ask for the target's own form of dynamic relocations, but not the other.
compile main.c <<<'int zero, *pointer = &zero; int main(void) { return *pointer; }'
link main -pie main.o -Wl,-z,rel,-z,rela
run ./main
refused link bad -pie main.o -Wl,-z,rel
expect_message '-z rel is not supported for x86-64'
link_raw part.o -r main.o -z rel

compile narrow.s -m32 <<<'.data; .long imported'
link_raw narrow.so -shared narrow.o -z rel
expect '\(REL\)' readelf -d narrow.so
refused link_raw bad -shared narrow.o -z rela
expect_message '-z rela is not supported for i386'
