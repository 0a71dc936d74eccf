# A section group is kept or collected whole, whether or not it is COMDAT.
compile groups.s <<'EOF'
.macro bundle name, linkage:vararg
  .section .text.\name, "axG", @progbits, \name \linkage
  .globl \name
  \name: ret
  .section records, "aG", @progbits, \name \linkage
  \name\()_record: .long \name\()_title - .
  .section .note.\name, "aG", @note, \name \linkage
  \name\()_note: .long 0, 0, 1
  .section .rodata.\name, "a"
  \name\()_title: .byte 0
.endm
bundle used_plain
bundle dead_plain
bundle used_comdat, , comdat
bundle dead_comdat, , comdat
EOF
compile main.c <<<'void used_plain(void), used_comdat(void); int main(void) { used_plain(), used_comdat(); }'
link main main.o groups.o -Wl,--gc-sections
run ./main
expect_count 6 ' used_(plain|comdat)_(record|note|title)$' nm main
expect_no dead_ nm main

# A script may still discard one member.
echo 'SECTIONS { /DISCARD/ : { *(records) } } INSERT AFTER .text;' >discard.ld
link main main.o groups.o -Wl,--gc-sections,-T,discard.ld
expect_no _record nm main
expect_count 2 _note nm main
