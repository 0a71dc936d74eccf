# Members that share a name are still different files.
mkdir one two
compile one/part.c <<<'int one(void) { return 1; }'
compile two/part.c <<<'int two(void) { return 2; }'
ar qcs libparts.a one/part.o two/part.o
compile main.c <<<'int one(void), two(void); int main(void) { return one() + two() != 3; }'
link main main.o libparts.a libparts.a
run ./main
link main main.o -Wl,--whole-archive libparts.a -Wl,--no-whole-archive
run ./main
