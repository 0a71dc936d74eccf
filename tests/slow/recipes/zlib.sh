# A static library, and a shared one with a version script.
PRODUCTS=(libz.so example examplesh)

configure() { CFLAGS=-O0 "$SOURCE/configure"; }
build() { make; }
list_tests() { printf '%s\n' teststatic testshared test64; }
run_test() { make "$1"; }
