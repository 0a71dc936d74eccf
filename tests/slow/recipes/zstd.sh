# Threads, assembly and hidden visibility.
DEBIAN_SOURCE=libzstd
PACKAGES=(file)
PRODUCTS=(lib/libzstd.so programs/zstd)

zstd_make() {
  CFLAGS='-O0 -DZSTD_NO_INLINE' make HAVE_ZLIB=0 HAVE_LZMA=0 HAVE_LZ4=0 ZSTD_LEGACY_SUPPORT=0 "$@"
}

configure() { cp -r "$SOURCE"/. .; }

build() {
  zstd_make -C lib libzstd-mt
  zstd_make -C programs zstd
}

list_tests() { echo check; }
run_test() { zstd_make "$1"; }
