# .gnu.warning sections warn those who use a symbol, or who link the object.
compile old.s <<'EOF'
.globl risky, quiet
risky: quiet: ret
.section .gnu.warning.risky
.string "risky is deprecated\033[2J"
.section .gnu.warning.quiet
.ascii "never shown"
EOF
compile main.s -g <<'EOF'
.globl _start
_start: call risky; call risky
.section .text.unused, "ax"
call quiet
EOF
warned link_raw main main.o old.o --gc-sections
expect_message 'warning: main\.o:\(\.text\+0x1\): risky is deprecated\\x1b' 'at main\.s:2'
expect_count 1 warning messages
expect_no gnu.warning readelf -S main
refused link_raw fatal main.o old.o --fatal-warnings
expect_count 2 error messages
link_raw main main.o old.o --no-warnings
link_raw both.o -r main.o old.o
as_lld link_raw main main.o old.o

compile noisy.s <<<$'.section .gnu.warning\n.string "do not link this"'
archive libnoisy.a noisy.o
link_raw lib.so -shared old.o libnoisy.a
warned link_raw lib.so -shared noisy.o
expect_message 'noisy\.o: do not link this'

# The C library has some, and they concern only its own definitions.
compile name.c <<<'char *tmpnam(char *); int main(void) { return !tmpnam(0); }'
warned link main name.o
expect_message "tmpnam' is dangerous" 'in main'
compile own.c <<<'char *tmpnam(char *name) { return name; }'
link main name.o own.o
