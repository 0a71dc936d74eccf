# -r --gc-sections keeps what the roots reach, what start-up code runs, and groups only whole.
compile code.s <<'EOF'
.section .text.root, "ax"
.globl root
root: .cfi_startproc
  call used; call outside; lea __start_list(%rip), %rax; ret
  .cfi_endproc
.section .text.dead, "ax"
.globl dead
dead: .cfi_startproc
  call only_for_dead
  .cfi_endproc
.section .text.used, "axG", @progbits, used, comdat
.weak used, companion, unused
used: ret
.section .data.companion, "awG", @progbits, used, comdat
companion: .long 1
.section .text.unused, "axG", @progbits, unused, comdat
unused: ret
.section .debug_unused, "G", @progbits, unused, comdat
.quad unused
.section list, "a"
.long 1
.section .ctors.101, "aw"
.quad 0
.section .debug_ranges
.quad dead, root
EOF
link_raw out.o -r --gc-sections -u root code.o
expect_equal "$(nm -j out.o | paste -sd ' ')" '__start_list companion outside root used'
expect_count 1 'COMDAT group' readelf -g out.o
expect_count 2 ' (list|\.ctors\.101) ' readelf -S out.o
expect_no 'unused|dead' readelf -S out.o
expect_count 1 ' FDE ' readelf --debug-dump=frames out.o
expect_equal "$(section_bytes out.o .debug_ranges)" 01000000000000000000000000000000

refused link_raw none.o -r --gc-sections code.o
expect_message '-e or -u'
