# A script's symbol that stands for a place in a PIE moves with it, however it is computed.
compile main.c -fPIE <<'EOF'
extern char offset[], computed[];
char table[16] __attribute__((section(".table"))) = "abcdefghijklmno";
char *pointers[] = {offset, computed};
int printf(const char *, ...);
int main(void) { printf("%c%c\n", *pointers[0], *pointers[1]); }
EOF
# link_with EXPRESSION [COMMAND]
link_with() {
  echo "${2-} SECTIONS { .table : { offset = 4; *(.table) last = .; } computed = $1; }
    INSERT AFTER .data" >table.ld
  link main -pie main.o -T table.ld
}
link_with 'main + last - (main + 2)'
expect_output eo ./main
link_with 'last / 2' 'LD_FEATURE("SANE_EXPR")'
expect_output ei ./main
