# Android's packed relocations, alone and with RELR, obey the loader's rules, run, and ask for the
# same as lld's.
# needs: android
source "$TOP/tests/support/android.sh"
android_sources

# build SUFFIX LINK_COMMAND...
build() {
  "${@:2}" "lib$1.so" -shared -soname "lib$1.so" library.o "${soong_flags[@]}" "${packing[@]}"
  "${@:2}" "main$1" -pie program.o "lib$1.so" "${soong_flags[@]}" "${packing[@]}" -z nocopyreloc \
    --allow-shlib-undefined
}

packing=(--pack-dyn-relocs=relr --pack-dyn-relocs=android)
build 23 link_raw
expect_no RELR llvm-readelf-22 -d main23
run_android main23

packing=(--pack-dyn-relocs=android+relr --use-android-relr-tags)
build 28 link_raw
expect_count 5 '\(ANDROID_REL' llvm-readelf-22 -d main28
run_android main28

check_android main23 main28 lib28.so
build _lld ld.lld-22 -o
diff <(describe_relocations main_lld lib_lld.so) <(describe_relocations main28 lib28.so)
