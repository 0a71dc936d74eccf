# libtool, hand-written unwind tables, and versions that depend on the linker's banner.
PACKAGES=(dejagnu g++)
PRODUCTS=(.libs/libffi.so)

configure() { "$SOURCE/configure" --disable-{docs,static,multi-os-directory,builddir} CFLAGS=-O0; }

build() {
  rm -f libffi.la
  make
  expect_lines <(readelf -W --dyn-syms .libs/libffi.so) 'ffi_call@@LIBFFI_BASE_8'
}

# Left out: bhaible.exp, which compiles two large programs hundreds of times.
check() {
  local outcome name
  make check RUNTESTFLAGS='call.exp closure.exp complex.exp go.exp' || true
  while read -r outcome name _; do
    case $outcome in
    PASS: | XFAIL:) verdict PASS "$name" ;;
    FAIL: | UNRESOLVED: | ERROR:) verdict FAIL "$name" ;;
    UNSUPPORTED:) verdict SKIP "$name" ;;
    esac
  done <testsuite/libffi.sum
}
