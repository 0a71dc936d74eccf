# A member's common symbol satisfies an undefined reference, but is not fetched for another common.
compile member.c -fcommon <<<'int value; int marker = 1;'
archive libcommon.a member.o
compile user.c <<<'extern int value; int main(void) { return value; }'
link main user.o libcommon.a
run ./main
expect ' marker$' nm main

compile tentative.c -fcommon <<<'int value; int main(void) { return value; }'
link main tentative.o libcommon.a
run ./main
expect_no ' marker$' nm main
