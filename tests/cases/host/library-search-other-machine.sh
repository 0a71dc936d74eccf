# The search passes over libraries of another architecture, as multilib systems need.
mkdir foreign native
compile f.c <<<'int f(void) { return 0; }'
archive native/libf.a f.o
llvm-mc-22 -triple=i386 -filetype=obj -o foreign.o <<<$'.globl f\nf: ret'
archive foreign/libf.a foreign.o
ld.bfd -m elf_i386 -shared foreign.o -o foreign/libf.so
compile main.c <<<'int f(void); int main(void) { return f(); }'

# Whether that deserves a warning is left open.
"${CC[@]}" -B"$LINKER_DIRECTORY" main.o -Lforeign -Lnative -lf -o main
run ./main
refused link bad main.o -Lforeign -lf
