# The size report adds up for each form of output, and users' names stay text.
compile main.c -g -O1 <<'END'
int table[100] = {1};
void _start(void) { __asm__("syscall" : : "a"(60), "D"(0)); }
END
compile names.s <<END
.data
.irp name, "</script>", "<!--", "caf$(printf '\303\251')", "bad$(printf '\377\033')"
  "\\name": .byte 0; .size "\\name", 1
.endr
.section .debug_info_padding; .zero 5000
END
# report OPTION...
report() {
  link_raw out main.o names.o --size-report=out.html --size-report=out.txt "$@"
  "$TOP/tests/support/check-size-report" out.html out >lines
}

report --compress-debug-sections=zlib --gdb-index
run ./out
expect "^section .debug_info_padding [0-9]+ 5000 $(section_size out .debug_info_padding)$" cat lines
expect '^item .debug_info_padding names.o section .debug_info_padding 5000$' cat lines
expect "^item .gdb_index \(linker\) section .gdb_index $(section_size out .gdb_index)$" cat lines
expect_count 4 '^item .data names.o symbol (</script>|<!--|caf\\xe9|bad\\ufffd\\x1b) 1$' cat lines
expect_count 4 '</script' cat out.html # The three parts of the data, and the script.
expect 'bad.\\x1b in names\.o' env LC_ALL=C tr '\377' '?' <out.txt
expect_no '<!--' cat out.html

report --oformat=binary
expect '^item .data main.o symbol table 400$' cat lines
expect_no 'header|debug' cat lines
report --oformat=ihex
expect '^item .data main.o symbol table 400$' cat lines
report -z nosectionheader
expect '^item .data main.o symbol table 400$' cat lines
report -r
expect '^item .rela.debug_info \(linker\) section' cat lines
