# The libraries that input libraries need are found, get their callbacks exported, and are checked.
mkdir -p far root/etc root/opt
shared_library far/libinner.c <<<'int callback(void); int inner(void) { return callback(); }'
shared_library libouter.c far/libinner.so <<<'int inner(void); int outer(void) { return inner(); }'
compile main.c <<<'int outer(void); int main(void) { return outer() != 7; }'
compile callback.c <<<'int callback(void) { return 7; }'

link main main.o callback.o libouter.so -Wl,-rpath-link,absent:far
LD_LIBRARY_PATH=.:far ./main
expect_no libinner needed_libraries main
refused link bad main.o libouter.so -Wl,-rpath-link,far
expect_message 'undefined symbol: callback' 'far/libinner\.so'

# A library that is not found may define anything, but the program may well not start without it.
warned link main main.o libouter.so
expect_message 'libouter\.so: cannot find libinner\.so, which it needs'
link main main.o libouter.so -Wl,--allow-shlib-undefined
link user.so -shared libouter.so

# The other places to look. A file for another machine, or no library at all, is passed over.
compile start.s <"$TOP/tests/support/exit.s"
finds_inner() {
  link_raw probe start.o callback.o "$@" --allow-shlib-undefined
  expect ' callback$' readelf --dyn-syms probe
}
echo 'not a library' >libinner.so
finds_inner libouter.so -rpath-link . -rpath "\$ORIGIN/far"
LD_LIBRARY_PATH=far finds_inner libouter.so
LD_RUN_PATH=far finds_inner libouter.so
expect 'RUNPATH.*\[far\]' readelf -d probe
finds_inner libouter.so -Lfar
cp libouter.so far
finds_inner far/libouter.so -rpath "\$ORIGIN"
link_raw root/libouter.so -shared libouter.o far/libinner.so -rpath "\${ORIGIN}/../far"
finds_inner root/libouter.so
cp far/libinner.so root/opt
echo 'include *.list' >root/etc/ld.so.conf
printf '# Comment\r\ninclude /etc/ld.so.conf\r\n/opt # More' >root/etc/opt.list
finds_inner libouter.so --sysroot=root

# Builds that are made for lld do not expect the search.
as_lld link_raw probe start.o callback.o libouter.so -rpath-link far
expect_no callback readelf --dyn-syms probe

# Objects may use such a library only on request, and then the program names it.
compile direct.c <<<'int inner(void); int main(void) { return inner() != 7; }'
refused link bad direct.o callback.o -Wl,--no-as-needed libouter.so -Wl,-rpath-link,far
expect_message 'undefined symbol: inner' 'far/libinner\.so defines it, but only another library needs'
link direct direct.o callback.o -Wl,--copy-dt-needed-entries libouter.so -Wl,-rpath-link,far
expect libinner needed_libraries direct
LD_LIBRARY_PATH=far ./direct

# Such a library can use the bounds of the program's sections, and shares its common symbols.
shared_library far/libinner.c <<'EOF'
extern int __start_plugs[] __attribute__((weak));
char table[64];
int inner(void) { table[1] = 1; return *__start_plugs; }
int initialised = 1;
EOF
compile plugs.c -fcommon <<<'static int plug __attribute__((used, section("plugs"))) = 7; char table[1];'
link main main.o plugs.o libouter.so -Wl,-rpath-link,far
LD_LIBRARY_PATH=far:. ./main
expect_equal "$(symbol_size main table)" 64
compile tentative.c -fcommon <<<'int initialised;'
refused link bad main.o tentative.o libouter.so -Wl,-rpath-link,far
expect_message 'tentative\.o: common symbol initialised would hide .* far/libinner\.so'
