# zlib's own build and checks: a static library, and a shared one with a version script.
# configure tries the script on an object that lacks its names, which lld refuses unasked.
CC="ccache ${CC[*]} -B$LINKER_DIRECTORY -Wl,--undefined-version" CFLAGS='-O0 -w' \
  AR=${BINUTILS/\%s/ar} RANLIB=${BINUTILS/\%s/ranlib} "$CACHE/zlib-source/configure" >log
expect_count 2 'zlib (shared )?test OK' make -s test QEMU_RUN="${RUNNER[*]}"
expect 'inflateReset2@@ZLIB_1\.2\.3\.4' readelf --dyn-syms libz.so
