# -r keeps sections of one name apart if their flags ask different things of the final link.
compile main.c <<<'int main(void) { return 0; }'
compile plain.s <<<'.section .blob, "a", %progbits; .ascii "plain"'
compile excluded.s <<<'.section .blob, "ae", %progbits; .ascii "excluded"'
compile retained.s <<<'.section .blob, "aR", %progbits; .ascii "retained"'
link_raw all.o -r excluded.o plain.o retained.o
link main main.o all.o
expect '\] +plainretained$' readelf -p .blob main
link collected main.o all.o -Wl,--gc-sections
expect '\] +retained$' readelf -p .blob collected
run ./collected

echo 'SECTIONS { .blob : { *(.blob) } }' >join.ld
link_raw scripted.o -r -T join.ld excluded.o plain.o
link main main.o scripted.o
expect '\] +plain$' readelf -p .blob main
