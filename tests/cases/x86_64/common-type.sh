# With -r a common symbol keeps its type, unless -z common or -z nocommon chooses one.
compile new.s -Wa,--elf-stt-common=yes <<<'.comm new, 4, 4'
compile old.s -Wa,--elf-stt-common=no <<<'.comm old, 4, 4; .tls_common local, 4, 4'
types() { readelf -s "$1" | awk '$7 == "COM" { print $8 "=" $4 }' | sort | paste -sd ' '; }
link_raw both.o -r new.o old.o
expect_equal "$(types both.o)" 'local=TLS new=COMMON old=OBJECT'
link_raw both.o -r -z nocommon new.o old.o
expect_equal "$(types both.o)" 'local=TLS new=OBJECT old=OBJECT'
link_raw both.o -r -z common new.o old.o
expect_equal "$(types both.o)" 'local=TLS new=COMMON old=COMMON'

compile main.c <<<'extern int new, old; int main(void) { new = 1; return old; }'
link main main.o both.o -Wl,-z,common
run ./main
expect 'OBJECT .* new$' readelf -s main
