# The options that reorder sections: by a list of symbols, by prefix, and commons by alignment.
compile main.c -ffunction-sections -fcommon <<'EOF'
char narrow;
long wide;
short middle;
void one(void) {}
static void two(void) {}
__attribute__((section(".text.hot.three"))) void three(void) { two(); }
int main(void) { return narrow + wide + middle; }
EOF
order() { nm -n main | awk -v names="^($1)$" '$3 ~ names { printf "%s ", $3 }'; }
printf '# hottest first\r\nthree\r\n\r\n  two\r\nmain' >order.txt
link main main.o -Wl,--symbol-ordering-file=order.txt
run ./main
expect_equal "$(order 'one|two|three|main')" 'three two main one '

printf 'one\none\nabsent\n' >order.txt
warned link main main.o -Wl,--symbol-ordering-file=order.txt
expect_message 'one is listed more than once' 'absent: there is no such symbol'
link main main.o -Wl,--symbol-ordering-file=order.txt,--no-warn-symbol-ordering
refused link bad main.o -Wl,--symbol-ordering-file=absent.txt

expect_no '\.text\.hot' readelf -S main
link main main.o -Wl,-z,keep-text-section-prefix
run ./main
expect_equal "$(symbol_address main three)" "$(section_address main .text.hot)"

link main main.o -Wl,--sort-common
expect_equal "$(order 'narrow|wide|middle')" 'wide middle narrow '
link main main.o -Wl,--sort-common=ascending
expect_equal "$(order 'narrow|wide|middle')" 'narrow middle wide '
