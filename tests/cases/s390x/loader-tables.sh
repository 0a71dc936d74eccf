# The loader finds its words for lazy binding at the start of .got, and reads .hash in 8-byte words.
shared_library libf.c -Wl,--hash-style=sysv <<'EOF'
long f(long a, long b, long c, long d, long e) { return a + 2 * b + 3 * c + 4 * d + 5 * e; }
void never_called(void) {}
EOF
expect '\.hash +HASH .* 08 +A ' readelf -S libf.so
compile main.c -fPIE <<'EOF'
long f(long, long, long, long, long);
void never_called(void);
int main(int argc, char **argv) {
  if (argc > 1) never_called();
  return f(1, 2, 3, 4, 5) != 55 || f(1, 1, 1, 1, 1) != 15;
}
EOF
link main main.o libf.so -Wl,-z,lazy,-z,relro
got=$(section_address main .got)
expect_count 1 PLTGOT readelf -d main
expect "PLTGOT.* $(printf %#x "$got")$" readelf -d main
expect_equal "$(symbol_address main _GLOBAL_OFFSET_TABLE_)" "$got"
expect_equal $((0x$(section_bytes main .got | head -c 16))) "$(section_address main .dynamic)"
expect 'brasl.*<f@plt>' objdump -d main

# Only lazy binding lets the program run without a function that it never calls.
shared_library libf.c -Wl,--hash-style=sysv <<'EOF'
long f(long a, long b, long c, long d, long e) { return a + 2 * b + 3 * c + 4 * d + 5 * e; }
EOF
run ./main

# The PLT's header needs .got even if no other code does.
compile call.s <<<'jg f@PLT'
echo 'SECTIONS { /DISCARD/ : { *(.got) } } INSERT BEFORE .text' >discard.ld
refused link_raw bad.so -shared call.o -T discard.ld
expect_message 'discards \.got'
refused link_raw bad.so -shared call.o --section-start=.got=0x400000000 --section-start=.got.plt=0x8000
expect_message '\.plt cannot reach its slots in \.got;'

# QEMU's programs ask Linux for the page tables of virtual machines.
expect_no 'PGSTE' readelf -l main
link main main.o libf.o -Wl,--s390-pgste,--defsym=never_called=f
expect_count 1 'S390_PGSTE +0x0+ 0x0+ 0x0+ 0x0+ 0x0+ ' readelf -l main
run ./main
