# The options that part code from data in the file, or join them in memory.
compile main.c <<<'const char text[] = "a"; int data = 1; int main(void) { return text[data]; }'
page=65536
link main main.o -Wl,-z,max-page-size=$page
run ./main
expect_true "$(stat -c %s main) < $page"
expect_count 1 'LOAD .* R   0x' readelf -l main

link main main.o -Wl,-z,max-page-size=$page,-z,separate-code
run ./main
code_page=$(($(section_offset main .text) / page))
expect_true "$(section_offset main .rodata) / $page < $code_page"
expect_true "$(section_offset main .dynamic) / $page > $code_page"

link main main.o -Wl,-z,max-page-size=$page,-z,separate-loadable-segments
run ./main
expect_count 4 LOAD readelf -l main
while read -r offset address _; do
  expect_true "$offset % $page == 0 && $address % $page == 0"
done < <(segments main LOAD)

link main main.o -Wl,--no-rosegment
run ./main
expect_no 'LOAD .* R   0x' readelf -l main
