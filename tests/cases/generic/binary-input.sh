# -b binary and TARGET(binary) link files as data.
mkdir 'my files'
echo 'INPUT(not a script)' >'my files/a-1.txt'
: >empty
compile main.c <<'EOF'
#include <stdio.h>
extern char _binary_my_files_a_1_txt_start[], _binary_my_files_a_1_txt_end[];
extern char _binary_empty_start[], _binary_empty_end[];
int main(void) {
  char *start = _binary_my_files_a_1_txt_start;
  fwrite(start, 1, _binary_my_files_a_1_txt_end - start, stdout);
  return _binary_empty_end - _binary_empty_start;
}
EOF
link main main.o -Xlinker -b -Xlinker binary 'my files/a-1.txt' empty -Wl,-b,default
expect_output 'INPUT(not a script)' ./main
expect_equal "$(symbol_address main _binary_my_files_a_1_txt_size)" 20

echo 'TARGET(binary) INPUT("my files/a-1.txt" empty) TARGET(default) INPUT(main.o)' >inputs.ld
link scripted inputs.ld -Wl,--gc-sections
expect_output 'INPUT(not a script)' ./scripted

# An object is data too, and says nothing of the target.
link_raw image -e 0 --format=binary main.o --oformat=binary
cmp image main.o
