# IR that cannot be compiled gets a message, and a link without IR never loads a plugin.
# shellcheck source=../../support/lto.sh
source "$TOP/tests/support/lto.sh"
compile start.s <"$TOP/tests/support/exit.s"
gcc_ir slim.c <<<'int f(void) { return 0; }'
ar rcS libslim.a slim.o
link_raw out start.o libslim.a -plugin absent/liblto_plugin.so
link_raw out start.o libslim.a -plugin absent/LLVMgold.so --lto-O3 --thinlto-cache-dir=cache
refused link_raw bad start.o libslim.a -u f
expect_message 'libslim\.a\(slim\.o\): holds only GCC.s IR.*link through gcc'
refused link_raw bad start.o slim.o -plugin absent/liblto_plugin.so
expect_message 'cannot load the LTO plugin: absent/liblto_plugin\.so'
cp slim.o twin.o
refused link_raw bad start.o slim.o twin.o
expect_message 'duplicate symbol: f' 'at slim\.o$' 'at twin\.o$'

shared_library empty.c <<<'int other;'
shared_library crash.c <<<'void abort(void); int onload(void) { abort(); }'
shared_library quit.c <<<'void exit(int); int onload(void) { exit(3); }'
bitcode code.c <<<'int g(void) { return 0; }'
refused link_raw bad start.o code.o -plugin ./empty.so
expect_message 'empty\.so: is not an LTO plugin'
refused link_raw bad start.o code.o -plugin ./crash.so
expect_message 'crash\.so: the LTO plugin died: Aborted'
SKALD_LLVM_PLUGIN=./quit.so refused link_raw bad start.o code.o
expect_message 'quit\.so: the LTO plugin failed with status 3'

head -c 600 code.o >cut.o
refused link_raw bad start.o cut.o
expect_message 'cut\.o: .*LLVM'
refused link_raw bad start.o code.o -m aarch64linux
expect_message 'code\.o: is incompatible with AArch64'
table=$(readelf -S slim.o | grep -o '\.gnu\.lto_\.symtab[^ ]*')
printf 'f\0\0\7' >entry
objcopy --update-section "$table=entry" slim.o damaged.o
refused link_raw bad start.o damaged.o
expect_message 'damaged\.o: damaged file: .*symbol table'
