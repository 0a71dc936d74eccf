# The options of the builds that expect lld: clang at each API level, bionic, the NDK, Chromium and
# Bazel. Each makes warnings fatal.
source "$TOP/tests/support/android.sh"
android_sources
link lib.so -shared library.o -Wl,-soname,lib.so

program() {
  link "$@" program.o lib.so -Wl,--fatal-warnings,--allow-shlib-undefined
  run_android "$1"
}

program api24 --target="${ANDROID_TRIPLE}24"
expect_equal "$(segments api24 LOAD | wc -l)" 3 # Read-only data is with the code.
program api35
expect ANDROID_RELR llvm-readelf-22 -d api35

echo '{ global: _start; local: *; };' >anonymous.map
echo 'NAMED { global: own; };' >named.map
program soong "${soong_flags[@]/#/-Wl,}" -Wl,--version-script=anonymous.map,--version-script=named.map \
  -Wl,--export-dynamic-symbol=__cfi_check,-rpath,"\$ORIGIN",-z,global,-z,nodelete,-z,norelro \
  -Wl,--no-use-android-relr-tags,-Bsymbolic,--Bsymbolic-functions,--exclude-libs,ALL
expect '\(RELR\)' llvm-readelf-22 -d soong
while read -r offset address _; do
  expect_true "($offset | $address) % 16384 == 0"
done < <(segments soong LOAD)

echo _start >order.txt
program chromium -O2 -Wl,-O2,--build-id=sha1,-z,defs,--as-needed,--icf=all,--color-diagnostics \
  -Wl,-z,keep-text-section-prefix,--gc-sections,--strip-debug,--undefined-version \
  -Wl,--no-call-graph-profile-sort,--symbol-ordering-file,order.txt,--disable-new-dtags \
  -Wl,-z,nocopyreloc,--no-rosegment,--warn-shared-textrel,--pack-dyn-relocs=android \
  -Wl,--threads,--thread-count=2

echo '--start-lib --end-lib -whole-archive -no-whole-archive -no-as-needed --push-state -as-needed
--pop-state -fatal-warnings -S -Map=bazel.map' >bazel.params
program bazel -Wl,@bazel.params

# Soong strips what it links.
llvm-strip-22 soong -o stripped
run_android stripped
check_android lib.so api24 api35 soong chromium bazel stripped
