# A loadable partition is refused, rather than linked into the main one.
clang-22 -c -fPIC -fsymbol-partition=libpart.so -x c - -o part.o <<<'int f(void) { return 1; }'
refused link_raw bad.so -shared part.o
expect_message 'part\.o: .*-fsymbol-partition'
link_raw partial.o -r part.o
