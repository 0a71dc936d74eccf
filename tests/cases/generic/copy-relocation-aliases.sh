# A copy is as large as the variable's largest name, and the label that ends the table before it
# stays in the library.
# needs: copy-relocations
compile data.S <<'EOF'
.data
.balign 8
.globl table, table_end, head, whole
table: .long 1, 2
table_end:
.type head, %object
.size head, 4
.type whole, %object
.size whole, 16
head:
whole: .long 3, 4, 5, 6
EOF
shared_library lib.c data.o <<'EOF'
extern int table[], table_end[], whole[];
int count(void) { return table_end - table; }
int sum(void) { return whole[0] + whole[3]; }
EOF
compile main.c -fno-pic <<'EOF'
#include <stdio.h>
extern int head;
int count(void), sum(void);
int main(void) { head += 10, printf("%d %d", count(), sum()); }
EOF
link main -no-pie main.o lib.so
expect_output '2 19' ./main
