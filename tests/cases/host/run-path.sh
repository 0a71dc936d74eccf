# -rpath values are joined in order without repeats, and lead the loader to the library.
mkdir private
shared_library private/libf.c <<<'int f(void) { return 0; }'
compile main.c <<<'int f(void); int main(void) { return f(); }'
link main main.o private/libf.so -Wl,-rpath,/one,-rpath,\$ORIGIN/private,-rpath=/one
run ./main
expect 'RUNPATH.*\[/one:[$]ORIGIN/private\]' readelf -d main

link main main.o private/libf.so -Wl,-rpath,\$ORIGIN/private,--disable-new-dtags
run ./main
expect '\(RPATH\)' readelf -d main

# CMake reserves room for the installed path with colons, and expects to find them.
link main main.o private/libf.so -Wl,-rpath,/one:/one::::
expect 'RUNPATH.*\[/one:/one::::\]' readelf -d main
