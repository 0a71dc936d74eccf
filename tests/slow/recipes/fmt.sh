# Templates with hidden visibility in a shared library, and programs with garbage collection.
DEBIAN_SOURCE=fmtlib
PACKAGES=(g++)
PRODUCTS=(libfmt.so bin/format-test)

configure() {
  cmake -G Ninja -S "$SOURCE" -DBUILD_SHARED_LIBS=ON -DFMT_DOC=OFF -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS='-O0 -w -ffunction-sections' -DCMAKE_EXE_LINKER_FLAGS=-Wl,--gc-sections
}

list_tests() { printf '%s-test\n' args assert core format os ostream printf ranges; }
build() { list_tests | xargs ninja -j"$JOBS"; }
run_test() { ctest --output-on-failure --no-tests=error -R "^$1\$"; }
