# A strong definition beats a weak one in any order; the first weak one beats the rest and libraries.
compile main.c <<<'int puts(const char *); const char *f(void); int main(void) { puts(f()); }'
compile one.c <<<'__attribute__((weak)) const char *f(void) { return "one"; }'
compile two.c <<<'__attribute__((weak)) const char *f(void) { return "two"; }'
shared_library strong.c <<<'const char *f(void) { return "strong"; }'
archive libstrong.a strong.o

link main main.o one.o strong.o two.o
expect_output strong ./main
link main main.o two.o one.o
expect_output two ./main
link main main.o strong.so one.o
expect_output one ./main
link main main.o one.o libstrong.a
expect_output one ./main
