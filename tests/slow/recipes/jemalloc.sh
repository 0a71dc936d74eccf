# Initial-exec TLS in a shared library, which takes the place of malloc and operator new.
PACKAGES=(g++)
PRODUCTS=(lib/libjemalloc.so test/integration/{malloc,cpp/basic})

configure() { "$SOURCE/configure" --disable-{doc,static} EXTRA_C{,XX}FLAGS='-O0 -g0 -w'; }
build() { make build_lib_shared tests_integration; }

# The integration tests are those that use the library; the unit tests link its objects.
list_tests() { find test/integration -type f -executable | sort; }
run_test() { sh test/test.sh "$1"; }
