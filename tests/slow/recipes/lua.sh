# Versioned libraries in C and C++, and a program that exports its functions to a module.
DEBIAN_SOURCE=lua5.4
PACKAGES=(g++ libtool-bin)
PRODUCTS=(src/lua5.4 src/.libs/liblua5.4{,-c++}.so module.so)

configure() {
  cp -r "$SOURCE"/. .
  echo '#define DEB_HOST_MULTIARCH "none"' >src/lua5.4-deb-multiarch.h
}

build() {
  rm -f src/*.la
  # Two of its targets run one recipe, and would race.
  make -j1 -C src linux V=5.4 LIBTOOL='libtool --quiet' MYCFLAGS=-O0 MYLDFLAGS=
  gcc -shared -fPIC -o module.so "$top/tests/slow/lua/module.c"
  gcc -o lua-shared src/lua.o -Lsrc/.libs -llua5.4
  g++ -o lua-c++ src/lua-c++.o -Lsrc/.libs -llua5.4-c++
}

list_tests() { printf '%s\n' src/lua5.4 ./lua-shared ./lua-c++; }
run_test() { LD_LIBRARY_PATH=src/.libs "$1" "$top/tests/slow/lua/checks.lua" with-module; }
