# -r passes on what the final link must still know of each section.
for name in one two; do
  compile $name.s <<EOF
.section .rodata.str1.1, "aMS", @progbits, 1
.asciz "twice"
.section .text.$name, "ax"
$name: ret
.text
common_$name: ret
.section .entries, "ao", @progbits, $name
.quad $name
.section .entries, "ao", @progbits, common_$name
.quad common_$name
.section .only_for_linker, "e"
.byte 1
.section .retained, "aR"
.byte 1
.section .gnu.warning.$name
.asciz "careful"
.section .empty, "aw"
mark_$name:
.section .debug_str, "MS", @progbits, 1
.fill 300, 1, 'a'
.byte 0
EOF
done
objcopy --compress-debug-sections two.o
compile wide.s <<<$'.section .rodata.str1.1, "aMS", @progbits, 2\n.short 1, 0'
link_raw both.o -r one.o two.o
expect '\.rodata\.str1\.1 .* 01 AMS ' readelf -S both.o
expect '\.debug_str .* 00025a 01 +MS ' readelf -S both.o
expect '\.only_for_linker .* 000002 00 +E ' readelf -S both.o
expect '\.retained .* AR ' readelf -S both.o
expect_count 3 ' \.(gnu\.warning\.(one|two)|empty) ' readelf -S both.o
expect_count 3 ' \.entries .* AL ' readelf -S both.o
expect_count 1 ' \.entries .* 000010 00 +AL ' readelf -S both.o
link_raw mixed.o -r one.o wide.o
expect '\.rodata\.str1\.1 .* 00 +A ' readelf -S mixed.o

expect '\.note\.GNU-stack .* 000000 00 +0 ' readelf -S both.o
cc -c -Wa,--execstack wide.s -o trampoline.o
link_raw out.o -r one.o trampoline.o
expect '\.note\.GNU-stack .* X ' readelf -S out.o
link_raw out.o -r -z noexecstack one.o trampoline.o
expect_no '\.note\.GNU-stack .* X ' readelf -S out.o
