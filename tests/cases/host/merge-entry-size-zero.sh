# A mergeable section with entry size 0 is taken as ordinary data.
compile text.s <<<$'.section .rodata.str1.1, "aMS", @progbits, 1\n.globl text\ntext: .asciz "kept"'
headers=$(readelf -h text.o | awk '/Start of section headers/ { print $5 }')
index=$(readelf -S text.o | sed -n 's/^ *\[ *\([0-9]*\)\] \.rodata\.str1\.1 .*/\1/p')
printf '\0' | dd of=text.o bs=1 seek=$((headers + 64 * index + 56)) conv=notrunc status=none
expect '\.rodata\.str1\.1 .* 00 AMS' readelf -S text.o
compile main.c <<<'int puts(const char *); extern const char text[]; int main(void) { puts(text); }'
link main main.o text.o
expect_output kept ./main
