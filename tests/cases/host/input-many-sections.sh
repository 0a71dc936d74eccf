# An object with more than 65,280 sections keeps their count and its symbols' indices elsewhere.
awk 'BEGIN {
  for (i = 0; i < 66000; i++) printf ".section .data.%d, \"aw\"\n.globl v%d\nv%d: .long %d\n", i, i, i, i
}' | compile many.s
expect 'SYMTAB SECTION INDICES' readelf -S many.o
# The sections of v65517 and v65518 have the numbers that otherwise mean "absolute" and "common".
expect ' 65521 v65517$' readelf -s many.o
compile main.c <<'EOF'
extern int v1, v65517, v65518, v65999;
int main(void) { return v1 != 1 || v65517 != 65517 || v65518 != 65518 || v65999 != 65999; }
EOF
link main main.o many.o
run ./main
link main main.o many.o -Wl,--gc-sections
run ./main
expect_count 4 ' v[0-9]+$' nm main
link_raw joined.o -r main.o many.o
expect 'SYMTAB SECTION INDICES' readelf -S joined.o
link main joined.o
run ./main
