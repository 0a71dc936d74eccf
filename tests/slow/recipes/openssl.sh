# Version scripts, -Bsymbolic, much assembly, providers and engines as modules, and hundreds of links.
PACKAGES=(perl)
PRODUCTS=(libcrypto.so libssl.so providers/legacy.so apps/openssl)

configure() { "$SOURCE/Configure" linux-x86_64 CFLAGS='-O0 -w'; }
build() { make -s build_sw; }

# The groups about the library's symbols, internals and ciphers; then loading, threads and TLS.
list_tests() {
  cd "$SOURCE/test/recipes" || return
  basename -s .t 0[1-5]-*.t 30-test_{engine,evp_extra,evp_fetch_prov}.t \
    90-test_{shlibload,threads,async,sslapi}.t | cut -c4-
}

run_test() {
  make -s run_tests TESTS="$1" | tee last-test || return
  # The first result is that of a preparation step.
  [[ $(grep '^Result:' last-test | tail -n 1) == 'Result: PASS' ]] || return 77
}
