# zlib's own build and checks: a static library, and a shared one with a version script.
CC="ccache ${CC[*]}" CFLAGS=-O0 CROSS_PREFIX=${BINUTILS%\%s} "$CACHE/zlib-source/configure" >log
expect_count 2 'zlib (shared )?test OK' \
  make -s test LDFLAGS="-B$LINKER_DIRECTORY" QEMU_RUN="${RUNNER[*]}"
expect 'inflateReset2@@ZLIB_1\.2\.3\.4' readelf --dyn-syms libz.so
