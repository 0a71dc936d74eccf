# --reproduce packs all that a link read, and the link gives the same bytes without the originals.
folder="it's \"a\" folder/$(printf 'long%.0s' {1..30})"
mkdir -p "$folder" out
compile main.c <<<'int f(void); int main(void) { return f(); }'
compile "$folder/f.c" <<<'int f(void) { return 0; }'
ar rcT "$folder/libf.a" "$folder/f.o"
echo '{ global: main; };' >"$folder/exports"
link out/main main.o -L"$PWD/out/../$folder" -lf -Wl,--dynamic-list="$folder/exports" \
  -Wl,--reproduce=case.tar
rm -r "${folder%/*}"

tar -xf case.tar
expect 'libc\.so\.6' tar -tf case.tar
(cd case && "$LINKER" @response.txt)
cmp out/main case/main

# The replay reads nothing but the copies.
rm "case$PWD/main.o"
(cd case && fails "$LINKER" @response.txt)
fails "$LINKER" --replay=relative main.o

# Rules are read with the options, and a version script only after this link has failed.
echo 'absent.o=main.o' >rules
echo '{ local: *; };' >versions
refused link_raw bad absent.o --remap-inputs-file=rules -lmissing --version-script=versions \
  --reproduce=failure.tar
rm rules
tar -xf failure.tar
(cd failure && fails "$LINKER" @response.txt)
expect_count 1 error messages
expect_message 'cannot find -lmissing'
expect "^failure$PWD/versions" tar -tf failure.tar
expect "^failure$PWD/main.o" tar -tf failure.tar
fails "$LINKER" -shared main.o --reproduce=missing/case.tar

ccache clang-22 -c -flto=thin -fPIC main.c -o bitcode.o
link_raw lto.so -shared bitcode.o --reproduce=lto.tar
rm bitcode.o
tar -xf lto.tar
(cd lto && "$LINKER" @response.txt)
cmp lto.so lto/lto.so
