# A static link takes archives for -l, and refuses a shared library that is named outright.
shared_library libf.c <<<'const char *f(void) { return "shared"; }'
compile member.c <<<'const char *f(void) { return "archive"; }'
archive libf.a member.o
compile main.c <<<'int puts(const char *); const char *f(void); int main(void) { puts(f()); }'
link main -static main.o -L. -lf
expect_output archive ./main

refused link bad -static main.o libf.so
expect_message 'libf\.so'
