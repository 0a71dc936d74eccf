# The options that reorder sections: by a list or a profile, by prefix, and commons by alignment.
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

echo wide >order.txt
warned link_raw part.o -r main.o --symbol-ordering-file=order.txt
as_lld link_raw part.o -r main.o --symbol-ordering-file=order.txt

# Listed sections go last, and a name's own line counts before a glob.
printf '.text.hot.*\r\n# comment\r\n.text.[ot]*\r\n.text.t*\r\n.text.absent\r\n.text.one' >order.txt
link main main.o -Wl,--section-ordering-file,order.txt
run ./main
expect_equal "$(order 'one|two|three|main')" 'main three two one '
echo '.text : { *(.text.one) }' >order.txt
refused link bad main.o -Wl,--section-ordering-file,order.txt
expect_message 'order\.txt: expected a section.s name or a glob'

echo 'main one 10' >order.txt
link main main.o -Wl,--call-graph-ordering-file,order.txt
run ./main
expect_equal "$(order 'one|two|three|main')" 'main one two three '

expect_no '\.text\.hot' readelf -S main
link main main.o -Wl,-z,keep-text-section-prefix
run ./main
expect_equal "$(symbol_address main three)" "$(section_address main .text.hot)"

link main main.o -Wl,--sort-common
expect_equal "$(order 'narrow|wide|middle')" 'wide middle narrow '
link main main.o -Wl,--sort-common=ascending
expect_equal "$(order 'narrow|wide|middle')" 'narrow middle wide '
