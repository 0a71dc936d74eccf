# The sysroot prefixes "=" paths, and absolute paths in a library's script if that lies inside it.
mkdir -p root/lib root/usr/lib
shared_library libreal.c <<<'int real(void) { return 1; }'
shared_library libidle.c <<<'int idle(void) { return 1; }'
compile extra.c -fPIC <<<'int extra(void) { return 2; }'
archive root/usr/lib/libextra.a extra.o
cp libreal.so libidle.so root/lib/
cat >root/usr/lib/libfront.so <<'EOF'
/* Stands in for a library, as glibc's libc.so does. */
OUTPUT_FORMAT(elf64-x86-64)
GROUP ( /lib/libreal.so -lextra AS_NEEDED ( /lib/libidle.so ) )
EOF
compile user.c -fPIC <<<'int real(void), extra(void); int use(void) { return real() + extra(); }'
link_raw libuser.so -shared --sysroot="$PWD/root" user.o -L=/usr/lib -lfront -z defs
expect_equal "$(needed_libraries libuser.so)" libreal.so

compile main.c <<<'int use(void); int main(void) { return use() != 3; }'
link main main.o libuser.so -Wl,-rpath-link,.
run ./main

refused link_raw bad.so -shared user.o -Lroot/usr/lib -lfront
expect_message 'libreal\.so'
