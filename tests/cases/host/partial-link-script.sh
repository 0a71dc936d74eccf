# With -r a script joins, orders and discards sections, and defines symbols, as a kernel's do.
compile one.s <<'EOF'
.section table.2, "a"
.quad second
.section .text.one, "ax"
second: mov $2, %eax; ret
.section .discard.note, "a"
.quad second
.section .text.inline, "axG", @progbits, inline, comdat
.weak inline
inline: ret
EOF
compile two.s <<'EOF'
.section table.1, "a"
.quad first
.section .text.two, "ax"
first: mov $1, %eax; ret
EOF
cat >module.lds <<'EOF'
SECTIONS {
  /DISCARD/ : { *(.discard.*) }
  .text 0x1000 : { text_start = .; *(.text .text.*) }
  table 0 : { table_start = .; *(SORT(table.*)) table_end = .; }
  .plt 0 : { BYTE(0) }
  answer = 42;
  PROVIDE(unwanted = 1);
}
EOF
link_raw module.o -r -T module.lds one.o two.o
expect_no 'discard|table\.|\.text\.one|unwanted' readelf -Ss module.o
expect '\.text\.inline +PROGBITS .* AXG ' readelf -S module.o
expect_equal "$(section_size module.o .plt)" 1
expect_equal "$(section_address module.o .text) $(symbol_address module.o text_start)" '4096 0'
expect ' ABS answer$' readelf -s module.o

compile main.c <<'EOF'
extern int (*table_start[])(void), (*table_end[])(void);
int main(void) { return table_end - table_start != 2 || table_start[0]() != 1 || table_start[1]() != 2; }
EOF
link main -no-pie main.o module.o
run ./main

echo FORCE_GROUP_ALLOCATION >>module.lds
link_raw module.o -r -T module.lds one.o two.o
expect_no 'GROUP|\.text\.inline' readelf -S module.o

echo 'SECTIONS { /DISCARD/ : { *(.text.two) } }' >broken.lds
refused link_raw broken.o -r -T broken.lds two.o
expect_message 'two\.o:\(table\.1' discarded
