# A mergeable section with entry size 0 is taken as ordinary data.
compile text.s <<<$'.section .rodata.str1.1, "aMS", @progbits, 1\n.globl text\ntext: .asciz "kept"'
header=$(section_header text.o .rodata.str1.1)
printf '\0' | dd of=text.o bs=1 seek=$((header + 56)) conv=notrunc status=none
expect '\.rodata\.str1\.1 .* 00 AMS' readelf -S text.o
compile main.c <<<'int puts(const char *); extern const char text[]; int main(void) { puts(text); }'
link main main.o text.o
expect_output kept ./main
