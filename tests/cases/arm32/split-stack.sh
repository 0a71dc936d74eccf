# A split stack is not made larger on this target, so a call to ordinary code is refused.
echo 'int plain(void); int _start(void) { return plain() + 1; }' >split.c
clang-22 --target=armv7a-linux-gnueabihf -fsplit-stack -fno-unwind-tables -c split.c
compile plain.c <<<'int plain(void) { return 1; } void __morestack(void) {}'
refused link_raw refused split.o plain.o
expect_message "split\.o.*'_start'.*-fsplit-stack"
