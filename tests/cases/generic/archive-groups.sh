# Archives that need each other, whole archives, and objects that act as an archive.
compile main.c <<<'int a(void); int main(void) { return a() != 3; }'
compile a.c <<<'int b(void); int a(void) { return b() + 1; }'
compile b.c <<<'int c(void); int b(void) { return c() + 1; }'
compile c.c <<<'int c(void) { return 1; }'
compile extra.c <<<'int extra = 1;'
compile spare.c <<<'int spare = 1;'
archive libac.a a.o c.o extra.o
archive libb.a b.o spare.o

link main main.o -Wl,--start-group libac.a libb.a -Wl,--end-group
run ./main
expect_no ' (extra|spare)$' nm main

link main main.o -Wl,--whole-archive libac.a -Wl,--no-whole-archive libb.a
run ./main
expect ' extra$' nm main
expect_no ' spare$' nm main

link main main.o -Wl,--start-lib a.o b.o c.o extra.o -Wl,--end-lib spare.o -Wl,--start-lib,--end-lib
run ./main
expect_no ' extra$' nm main
expect ' spare$' nm main
