# A program with static start-up code would crash under the loader, so it takes no shared library.
# needs: glibc
shared_library libf.c <<<'int f(void) { return 0; }'
compile main.c <<<'int f(void); int main(void) { return f(); }'
refused link main -static main.o -Wl,-Bdynamic libf.so -Wl,-Bstatic
expect_message 'libf\.so: attempted static link'
link main main.o -Wl,-Bstatic,-Bdynamic libf.so
run ./main
link_raw libuser.so -shared -Bstatic libf.o -Bdynamic libf.so

# A link that names its loader is meant to be dynamic, even if -Bstatic comes first.
printf '#!/bin/sh\nexec "%s" -Bstatic crt.o -Bdynamic "$@"\n' "$LINKER" >ld
chmod +x ld
compile crt.c <<<''
LINKER_DIRECTORY=$PWD link early main.o libf.so
run ./early
