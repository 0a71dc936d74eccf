# Android's BoringSSL as Debian builds it, with clang: shared libraries with assembly, and C++ tests.
DEBIAN_SOURCE=android-platform-external-boringssl
PACKAGES=(clang-22 libgtest-dev)
PRODUCTS=(debian/out/{libcrypto.so,libssl.so,crypto_test,ssl_test})

configure() { cp -r "$SOURCE"/. .; }

build() {
  local part
  export CPPFLAGS='-w -fPIC -fno-exceptions -fno-strict-aliasing -DNDEBUG -DOPENSSL_SMALL'
  CPPFLAGS+=$(printf ' -DBORINGSSL_%s' ANDROID_SYSTEM IMPLEMENTATION SHARED_LIBRARY)
  for part in libcrypto libssl libtest_support crypto_test ssl_test; do
    make -s -f debian/$part.mk CC=clang-22 CXX=clang++-22 DEB_HOST_ARCH=amd64
  done
}

list_tests() { printf '%s\n' crypto_test ssl_test; }
run_test() { LD_LIBRARY_PATH=debian/out "debian/out/$1" --gtest_brief=1; }
