# A C library that is its own loader. It has no tests, so zlib's and Lua's run on it.
PRODUCTS=(lib/libc.so lua-{pie,no-pie,static,static-pie})
zlib=$CACHE/zlib-source lua=$CACHE/lua5.4-source/src

musl_gcc() { root/bin/musl-gcc "$@"; }

configure() {
  "$top/third_party/fetch-source" zlib "$zlib"
  "$top/third_party/fetch-source" lua5.4 "${lua%/*}"
  "$SOURCE/configure" --prefix="$PWD/root" --syslibdir="$PWD/root/lib" --disable-optimize
}

build() {
  local kind
  make -s install
  if [[ ! -f lua.a ]]; then
    echo '#define DEB_HOST_MULTIARCH "none"' >lua5.4-deb-multiarch.h
    musl_gcc -c -I. -DLUA_USE_LINUX "$lua"/*.c
    rm luac.o
    ar rcs lua.a l*.o
  fi
  musl_gcc -shared -fPIC -o module.so "$top/tests/slow/lua/module.c"
  for kind in pie no-pie static; do musl_gcc -$kind -rdynamic -o lua-$kind lua.a; done
  # The wrapper knows no static PIE.
  gcc -static-pie -nostdlib -o lua-static-pie lib/{rcrt1,crti}.o lua.a lib/libc.a -lgcc lib/crtn.o
}

list_tests() { printf '%s\n' zlib lua-{pie,no-pie,static,static-pie}; }

run_test() {
  case $1 in
  lua-static*) "./$1" "$top/tests/slow/lua/checks.lua" ;;
  lua-*) "./$1" "$top/tests/slow/lua/checks.lua" with-module ;;
  zlib)
    mkdir -p zlib
    cd zlib || return
    [[ -f Makefile ]] || CC=$OLDPWD/root/bin/musl-gcc CFLAGS=-O0 "$zlib/configure"
    make teststatic testshared
    ;;
  esac
}
