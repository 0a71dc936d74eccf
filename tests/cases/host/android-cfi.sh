# Control-flow integrity across libraries, as Soong builds it: __cfi_check is exported, starts a
# page, and lies below every function that may be called through a pointer.
source "$TOP/tests/support/android.sh"
compile library.c -O1 -fPIC -flto -fvisibility=default -fsanitize=cfi-icall -fsanitize-cfi-cross-dso \
  -fno-sanitize-ignorelist <<'EOF'
int one(void) { return 1; }
int two(void) { return 2; }
EOF
echo '{ global: __cfi_check; };' >cfi.map
echo 'LIB { global: one; two; local: *; };' >library.map
link_raw lib.so -shared -soname lib.so library.o "${soong_flags[@]}" --version-script library.map \
  --version-script cfi.map --export-dynamic-symbol=__cfi_check --pack-dyn-relocs=android+relr
check_android lib.so
expect ' __cfi_check$' nm -D lib.so
check=$(symbol_address lib.so __cfi_check)
expect_true "$check % 4096 == 0 && $check < $(symbol_address lib.so one) && $check < $(symbol_address lib.so two)"
