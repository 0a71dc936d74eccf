# A C++ program, whose tests register themselves from constructors.
DEBIAN_SOURCE=ninja-build
PACKAGES=(g++)
PRODUCTS=(ninja ninja_test)

configure() {
  cp -r "$SOURCE" source # The build may write a lexer there.
  cmake -G Ninja -S source -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-O0 -w'
}

build() { ninja -j"$JOBS" ninja ninja_test; }
list_tests() { echo ninja_test; }
run_test() { "./$1"; }
